import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.tika.Tika;
import org.apache.tika.io.TikaInputStream;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.metadata.PDF;
import org.apache.tika.metadata.TikaCoreProperties;
import org.apache.tika.parser.AutoDetectParser;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.parser.Parser;
import org.apache.tika.parser.ocr.TesseractOCRConfig;
import org.apache.tika.parser.pdf.OcrConfig;
import org.apache.tika.parser.pdf.PDFParserConfig;
import org.apache.tika.sax.BodyContentHandler;
import org.apache.tika.sax.ToMarkdownContentHandler;

/** Extracts Markdown with Tika's auto-detecting parser. */
public final class TikaDriver {
  public static void main(String[] args) throws Exception {
    if (args.length > 0) {
      System.out.println(Tika.getString());
      return;
    }
    Parser parser = new AutoDetectParser();
    Loop.serve((path, request) -> extract(parser, path, request), null);
  }

  private static Loop.Result extract(Parser parser, Path path, Loop.Request request) throws Exception {
    var metadata = new Metadata();
    var markdown = new StringWriter();
    try (var input = TikaInputStream.get(path, metadata)) {
      parser.parse(input, new BodyContentHandler(new ToMarkdownContentHandler(markdown)), metadata, context(request));
    }
    return new Loop.Result(markdown.toString(), null, request.ocr() && ocrRan(metadata));
  }

  private static ParseContext context(Loop.Request request) throws Exception {
    var strategy = request.ocr() ? OcrConfig.Strategy.AUTO : OcrConfig.Strategy.NO_OCR;
    var ocr = new OcrConfig();
    ocr.setStrategy(request.forceOcr() ? OcrConfig.Strategy.OCR_ONLY : strategy);
    var pdf = request.configure(new PDFParserConfig());
    pdf.setOcr(ocr);
    var tesseract = new TesseractOCRConfig();
    tesseract.setSkipOcr(!request.ocr());
    tesseract.setLanguage(languages(request));
    var context = new ParseContext();
    context.set(PDFParserConfig.class, pdf);
    context.set(TesseractOCRConfig.class, tesseract);
    return context;
  }

  /** Tesseract would skip a missing language if it had another of them. */
  private static String languages(Loop.Request request) throws Loop.Unavailable {
    String folder = System.getenv("TESSDATA_PREFIX");
    for (String code : request.languages()) {
      if (!Files.exists(Path.of(folder, code + ".traineddata"))) {
        throw new Loop.Unavailable(
            "Tesseract has no data for the language %1$s; put %1$s.traineddata in %2$s".formatted(code, folder));
      }
    }
    return request.languages().isEmpty() ? "eng" : String.join("+", request.languages());
  }

  private static boolean ocrRan(Metadata metadata) {
    Integer pages = metadata.getInt(PDF.OCR_PAGE_COUNT);
    String[] parsers = metadata.getValues(TikaCoreProperties.TIKA_PARSED_BY_FULL_SET);
    return pages != null && pages > 0 || Arrays.stream(parsers).anyMatch(name -> name.endsWith("TesseractOCRParser"));
  }
}
