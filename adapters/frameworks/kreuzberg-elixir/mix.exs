defmodule Driver.MixProject do
  use Mix.Project

  def project, do: [app: :driver, version: "0.0.0", deps: [{:kreuzberg, "== 4.10.2"}]]
end
