import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The driver loop for Java. It needs jackson-databind on the class path. */
final class Loop {
  /**
   * How to extract: ocr allows OCR, and forceOcr asks for it on every page. languages holds
   * Tesseract's codes, and is empty where none is known.
   */
  record Request(boolean ocr, boolean forceOcr, List<String> languages, JsonNode options, int batchSize) {
    /** Sets the options on one of a library's settings objects, and refuses an unknown one. */
    <T> T configure(T settings) throws IOException {
      return options.isMissingNode() ? settings : JSON.readerForUpdating(settings).readValue(options);
    }
  }

  /** The preset cannot run here, as when a language's data is missing. */
  static final class Unavailable extends Exception {
    Unavailable(String reason) {
      super(reason);
    }
  }

  /** A document's content or its error. ocrUsed is null where the driver cannot tell. */
  record Result(String content, String error, Boolean ocrUsed) {
    static Result of(String content) {
      return new Result(content, null, null);
    }
  }

  interface Extract {
    Result call(Path path, Request request) throws Exception;
  }

  /** Gives a result per path, in order. */
  interface Batch {
    List<Result> call(List<Path> paths, Request request) throws Exception;
  }

  private static final ObjectMapper JSON = new ObjectMapper();

  private Loop() {}

  /** Answers requests until the input ends. batch may be null. */
  static void serve(Extract extract, Batch batch) throws IOException {
    PrintStream replies = System.out;
    System.setOut(System.err); // what libraries print stays out of the replies
    replies.println("READY");
    var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = requests.readLine()) != null; ) {
      JsonNode message = JSON.readTree(line);
      ObjectNode reply = JSON.createObjectNode().set("id", message.get("id"));
      long start = System.nanoTime();
      try {
        answer(message, reply, extract, batch);
      } catch (Unavailable reason) {
        reply.put("unavailable", reason.getMessage());
      } catch (Throwable failure) { // a stack overflow, too, is the document's result
        Throwable cause = failure.getCause();
        reply.put("error", failure + (cause == null ? "" : ": " + cause));
      }
      reply.put("_extraction_time_ms", (System.nanoTime() - start) / 1e6);
      replies.write((JSON.writeValueAsString(reply) + "\n").getBytes(StandardCharsets.UTF_8));
      replies.flush();
    }
    System.exit(0);
  }

  private static void answer(JsonNode message, ObjectNode reply, Extract extract, Batch batch) throws Exception {
    boolean force = message.path("force_ocr").asBoolean();
    boolean ocr = force || message.path("ocr").asBoolean();
    List<String> languages = new ArrayList<>();
    message.path("languages").forEach(language -> languages.add(language.asText()));
    var request = new Request(ocr, force, languages, message.path("options"), message.path("batch_size").asInt(1));
    if (!message.has("paths")) {
      encode(extract.call(Path.of(message.get("path").asText()), request), reply);
      return;
    }
    List<Path> paths = new ArrayList<>();
    message.get("paths").forEach(path -> paths.add(Path.of(path.asText())));
    List<Result> results = batch.call(paths, request);
    ArrayNode array = reply.putArray("results");
    results.forEach(result -> encode(result, array.addObject()));
  }

  private static void encode(Result result, ObjectNode into) {
    if (result.error() != null) {
      into.put("error", result.error());
      return;
    }
    into.put("content", result.content());
    if (result.ocrUsed() != null) {
      into.put("_ocr_used", result.ocrUsed());
    }
  }
}
