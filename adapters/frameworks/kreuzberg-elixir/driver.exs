defmodule Driver do
  @moduledoc "Kreuzberg's Elixir binding."

  @spec serve() :: :ok
  def serve do
    IO.puts("READY")

    Enum.each(IO.stream(), fn line ->
      request = JSON.decode!(line)
      reply = refusal(request) || answer(request, configure(request))
      reply |> Map.put(:id, request["id"]) |> JSON.encode!() |> IO.puts()
    end)
  end

  # Without a language's data, Kreuzberg would quietly go on without OCR.
  @spec refusal(map()) :: map() | nil
  defp refusal(%{"options" => options}) when map_size(options) > 0 do
    %{unavailable: "this driver takes no options; kreuzberg-python does"}
  end

  defp refusal(request) do
    data = System.fetch_env!("TESSDATA_PREFIX")
    missing = Enum.find(request["languages"] || [], &(not File.regular?("#{data}/#{&1}.traineddata")))
    if missing, do: %{unavailable: "Tesseract has no data for the language #{missing}"}
  end

  @spec answer(map(), map()) :: map()
  defp answer(%{"paths" => paths}, config) do
    case Kreuzberg.batch_extract_files(paths, nil, config) do
      {:ok, results} ->
        %{results: Enum.map(results, &%{content: &1.content})}

      # One bad document fails the whole call, so go through them again to tell which.
      {:error, reason} ->
        results = Enum.map(paths, &answer(%{"path" => &1}, config))
        if Enum.any?(results, & &1[:error]), do: %{results: results}, else: %{error: reason}
    end
  end

  defp answer(%{"path" => path}, config) do
    case Kreuzberg.extract_file(path, nil, config) do
      {:ok, result} -> %{content: result.content}
      {:error, reason} -> %{error: reason}
    end
  end

  @spec configure(map()) :: map()
  defp configure(request) do
    force = request["force_ocr"] == true
    ocr = force or request["ocr"] == true
    config = %{"output_format" => "markdown", "use_cache" => false, "disable_ocr" => not ocr, "force_ocr" => force}

    tesseract = %{
      "backend" => "tesseract",
      "tesseract_config" => %{"language" => Enum.join(request["languages"] || ["eng"], "+"), "use_cache" => false},
      # The default pipeline has PaddleOCR as a second stage, for poor results.
      "pipeline" => %{"stages" => [%{"backend" => "tesseract"}]}
    }

    if ocr, do: Map.put(config, "ocr", tesseract), else: config
  end
end

Driver.serve()
