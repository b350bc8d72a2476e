# frozen_string_literal: true

# Kreuzberg's Ruby binding.

require "json"
require "kreuzberg"

# Tells why a request cannot be served as asked. Without a language's data, Kreuzberg would go on without OCR.
#: (Hash[String, untyped]) -> String?
def refusal(request)
  return "this driver takes no options; kreuzberg-python does" if request["options"]&.any?

  missing = request["languages"]&.find { |code| !File.file?("#{ENV.fetch("TESSDATA_PREFIX")}/#{code}.traineddata") }
  "Tesseract has no data for the language #{missing}" if missing
end

#: (Hash[String, untyped]) -> Hash[Symbol, untyped]
def configure(request)
  force = request["force_ocr"] == true
  ocr = force || request["ocr"] == true
  language = request.fetch("languages", ["eng"]).join("+")
  {
    output_format: "markdown",
    use_cache: false,
    ocr: ({ backend: "tesseract", tesseract_config: { language:, use_cache: false } } if ocr),
    disable_ocr: !ocr,
    force_ocr: force,
    max_concurrent_extractions: request["batch_size"]
  }.compact
end

#: (Kreuzberg::Result) -> Hash[Symbol, String]
def outcome(result)
  error = result.metadata["error"]
  error ? { error: error["message"] } : { content: result.content }
end

#: (Hash[String, untyped]) -> Hash[Symbol, untyped]
def answer(request)
  reason = refusal(request)
  return { unavailable: reason } if reason

  config = configure(request)
  return outcome(Kreuzberg.extract_file_sync(path: request["path"], config:)) unless request["paths"]

  { results: Kreuzberg.batch_extract_files_sync(paths: request["paths"], config:).map { |result| outcome(result) } }
rescue StandardError => e
  { error: "#{e.class}: #{e.message}" }
end

# Tesseract would hand poor results on to PaddleOCR, which downloads its models.
Kreuzberg.unregister_ocr_backend("paddle-ocr")

$stdin.set_encoding(Encoding::UTF_8)
$stdout.sync = true
puts "READY"
$stdin.each_line do |line|
  request = JSON.parse(line)
  puts JSON.generate(answer(request).merge(id: request["id"]))
end
