import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.opendataloader.pdf.api.Config;
import org.opendataloader.pdf.api.OpenDataLoaderPDF;

/** Extracts Markdown with OpenDataLoader, which can only write it to a file. */
public final class OpenDataLoaderDriver {
  public static void main(String[] args) throws Exception {
    Loop.serve(OpenDataLoaderDriver::extract, null);
  }

  private static Loop.Result extract(Path path, Loop.Request request) throws Exception {
    File folder = Files.createTempDirectory("opendataloader").toFile();
    try {
      var config = new Config();
      config.setOutputFolder(folder.getPath());
      config.setGenerateJSON(false);
      config.setGenerateMarkdown(true);
      config.setImageOutput(Config.IMAGE_OUTPUT_OFF);
      OpenDataLoaderPDF.processFile(path.toString(), request.configure(config));
      File[] written = folder.listFiles();
      return Loop.Result.of(written.length == 0 ? "" : Files.readString(written[0].toPath()));
    } finally {
      for (File file : folder.listFiles()) {
        file.delete();
      }
      folder.delete();
    }
  }
}
