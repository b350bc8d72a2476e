# frozen_string_literal: true

# Kreuzberg's Ruby binding.

require "json"
require "kreuzberg"

#: (Hash[String, untyped]) -> Hash[Symbol, untyped]
def configure(request)
  force = request["force_ocr"] == true
  ocr = force || request["ocr"] == true
  {
    output_format: "markdown",
    use_cache: false,
    ocr: ({ backend: "tesseract", language: "eng", tesseract_config: { use_cache: false } } if ocr),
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
