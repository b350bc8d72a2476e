import dev.kreuzberg.ExtractionResult;
import dev.kreuzberg.Kreuzberg;
import dev.kreuzberg.config.ExtractionConfig;
import dev.kreuzberg.config.OcrConfig;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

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
        (path, request) -> outcome(Kreuzberg.extractFile(path, configure(request))),
        (paths, request) ->
            Kreuzberg.batchExtractFiles(paths.stream().map(Path::toString).toList(), configure(request)).stream()
                .map(KreuzbergDriver::outcome)
                .toList());
  }

  private static ExtractionConfig configure(Loop.Request request) throws IOException {
    var config = ExtractionConfig.builder()
        .outputFormat("markdown")
        .useCache(false)
        .disableOcr(!request.ocr())
        .forceOcr(request.forceOcr())
        .maxConcurrentExtractions(request.batchSize());
    if (request.ocr()) {
      clearOcrCache();
      config.ocr(OcrConfig.builder().backend("tesseract").language("eng").build());
    }
    return config.build();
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

  private static Loop.Result outcome(ExtractionResult result) {
    return result.getMetadata().getError()
        .map(error -> new Loop.Result(null, String.valueOf(error.get("message")), null))
        .orElseGet(() -> Loop.Result.of(result.getContent()));
  }
}
