// Kreuzberg's C# binding.

using System.Text.Json.Nodes;
using Kreuzberg;

if (args is ["--version"])
{
    Console.WriteLine(KreuzbergClient.GetVersion());
    return;
}

// Tesseract would hand poor results on to PaddleOCR, which downloads its models.
KreuzbergClient.UnregisterOcrBackend("paddle-ocr");

using var requests = new StreamReader(Console.OpenStandardInput());
using var replies = new StreamWriter(Console.OpenStandardOutput()) { NewLine = "\n" };
Send("READY");
while (requests.ReadLine() is string line)
{
    JsonNode request = JsonNode.Parse(line)!;
    JsonObject reply;
    try
    {
        reply = Answer(request);
    }
    catch (Exception failure)
    {
        reply = new() { ["error"] = failure.Message };
    }
    reply["id"] = request["id"]?.DeepClone();
    Send(reply.ToJsonString());
}

void Send(string text)
{
    replies.WriteLine(text);
    replies.Flush();
}

static string[] Languages(JsonNode request) =>
    request["languages"] is JsonArray { Count: > 0 } codes ? [.. codes.GetValues<string>()] : ["eng"];

static JsonObject Answer(JsonNode request)
{
    if (request["options"] is JsonObject { Count: > 0 })
    {
        return new() { ["unavailable"] = "this driver takes no options; kreuzberg-python does" };
    }
    // Without a language's data, Kreuzberg would quietly go on without OCR.
    string? data = Environment.GetEnvironmentVariable("TESSDATA_PREFIX");
    if (Array.Find(Languages(request), code => !File.Exists($"{data}/{code}.traineddata")) is string missing)
    {
        return new() { ["unavailable"] = $"Tesseract has no data for the language {missing}" };
    }
    if (request["paths"] is not JsonArray paths)
    {
        return Outcome(KreuzbergClient.ExtractFileSync((string)request["path"]!, Configure(request)));
    }
    var results = KreuzbergClient.BatchExtractFilesSync([.. paths.GetValues<string>()], Configure(request));
    return new() { ["results"] = new JsonArray([.. results.Select(Outcome)]) };
}

static ExtractionConfig Configure(JsonNode request)
{
    bool force = (bool?)request["force_ocr"] == true;
    bool ocr = force || (bool?)request["ocr"] == true;
    TesseractConfig tesseract = new() { Language = string.Join('+', Languages(request)), UseCache = false };
    return new()
    {
        OutputFormat = "markdown",
        UseCache = false,
        Ocr = ocr ? new() { Backend = "tesseract", TesseractConfig = tesseract } : null,
        DisableOcr = !ocr,
        ForceOcr = force,
        MaxConcurrentExtractions = (int?)request["batch_size"],
    };
}

static JsonObject Outcome(ExtractionResult result) =>
    result.Metadata.Error is { } error ? new() { ["error"] = error.Message } : new() { ["content"] = result.Content };
