import dev.kreuzberg.ExtractionResult;
import dev.kreuzberg.Kreuzberg;
import dev.kreuzberg.config.ExtractionConfig;
import dev.kreuzberg.config.OcrConfig;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Kreuzberg's Java binding. */
final class KreuzbergDriver {
  private KreuzbergDriver() {}

  public static void main(String[] args) throws Exception {
    if (args.length > 0) {
      System.out.println(Kreuzberg.getVersion());
      return;
    }
    // Tesseract would hand poor results on to PaddleOCR, which downloads its models.
    Kreuzberg.unregisterOCRBackend("paddle-ocr");
    Loop.serve(
        (path, request) -> outcome(Kreuzberg.extractFile(path, configure(request)), request),
        KreuzbergDriver::batch);
  }

  private static List<Loop.Result> batch(List<Path> paths, Loop.Request request) throws Exception {
    List<Loop.Result> results = new ArrayList<>();
    for (var result : Kreuzberg.batchExtractFiles(paths.stream().map(Path::toString).toList(), configure(request))) {
      results.add(outcome(result, request));
    }
    return results;
  }

  private static ExtractionConfig configure(Loop.Request request) throws IOException, Loop.Unavailable {
    if (!request.options().isEmpty()) {
      throw new Loop.Unavailable("this driver takes no options; kreuzberg-python does");
    }
    var config = ExtractionConfig.builder()
        .outputFormat("markdown")
        .useCache(false)
        .disableOcr(!request.ocr())
        .forceOcr(request.forceOcr())
        .maxConcurrentExtractions(request.batchSize());
    if (request.ocr()) {
      clearOcrCache();
      config.ocr(tesseract(request.languages()));
    }
    return config.build();
  }

  private static OcrConfig tesseract(List<String> languages) throws Loop.Unavailable {
    // Without a language's data, Kreuzberg would quietly go on without OCR.
    for (String code : languages) {
      if (!new File(System.getenv("TESSDATA_PREFIX"), code + ".traineddata").isFile()) {
        throw new Loop.Unavailable("Tesseract has no data for the language " + code);
      }
    }
    String language = languages.isEmpty() ? "eng" : String.join("+", languages);
    try {
      return OcrConfig.builder().backend("tesseract").language(language).build();
    } catch (IllegalArgumentException refusal) { // it takes one code, from a short list without chi_sim
      throw new Loop.Unavailable("this binding does not take the OCR language " + language);
    }
  }

  /** This binding cannot switch the OCR cache off. Without its folder, nothing is stored. */
  private static void clearOcrCache() throws IOException {
    File folder = new File(System.getenv("KREUZBERG_CACHE_DIR"), "ocr");
    File[] entries = folder.listFiles();
    if (entries != null) {
      for (File entry : entries) {
        Files.delete(entry.toPath());
      }
      Files.delete(folder.toPath());
    }
  }

  private static Loop.Result outcome(ExtractionResult result, Loop.Request request) throws Loop.Unavailable {
    if (request.languages().stream().anyMatch(code -> !code.equals("eng"))
        && result.getImages().stream()
            .flatMap(image -> image.getOcrResult().stream())
            .anyMatch(read -> !read.getContent().isBlank())) {
      throw new Loop.Unavailable("this binding reads the pictures inside a document only in English");
    }
    return result.getMetadata().getError()
        .map(error -> new Loop.Result(null, String.valueOf(error.get("message")), null))
        .orElseGet(() -> Loop.Result.of(result.getContent()));
  }
}
