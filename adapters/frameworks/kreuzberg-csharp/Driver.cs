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

static JsonObject Answer(JsonNode request)
{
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
    return new()
    {
        OutputFormat = "markdown",
        UseCache = false,
        Ocr = ocr ? new() { Backend = "tesseract", Language = "eng", TesseractConfig = new() { UseCache = false } } : null,
        DisableOcr = !ocr,
        ForceOcr = force,
        MaxConcurrentExtractions = (int?)request["batch_size"],
    };
}

static JsonObject Outcome(ExtractionResult result) =>
    result.Metadata.Error is { } error ? new() { ["error"] = error.Message } : new() { ["content"] = result.Content };
