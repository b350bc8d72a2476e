//! Kreuzberg's Rust crate. The features in each framework's Cargo.toml decide what it can do.

use std::env;
use std::error::Error;
use std::io::{self, BufRead, Write};
use std::panic::catch_unwind;
use std::path::PathBuf;
use std::time::Instant;

use kreuzberg::{ExtractionConfig, ExtractionResult};
use serde_json::{Value, from_value, json};

fn main() -> io::Result<()> {
    let mut replies = io::stdout();
    writeln!(replies, "READY")?;
    for line in io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let start = Instant::now();
        let mut reply = match catch_unwind(|| answer(&request)) {
            Ok(Ok(reply)) => reply,
            Ok(Err(error)) => json!({"error": error.to_string()}),
            Err(_) => json!({"error": "Kreuzberg panicked"}),
        };
        reply["id"] = request["id"].clone();
        reply["_extraction_time_ms"] = json!(start.elapsed().as_secs_f64() * 1000.0);
        replies.write_all(format!("{reply}\n").as_bytes())?;
    }
    Ok(())
}

fn answer(request: &Value) -> Result<Value, Box<dyn Error>> {
    let config: ExtractionConfig = match configure(request) {
        Ok(config) => from_value(config)?,
        Err(reason) => return Ok(json!({"unavailable": reason})),
    };
    if let Some(path) = request["path"].as_str() {
        return Ok(outcome(kreuzberg::extract_file_sync(path, None, &config)?));
    }
    let paths: Vec<String> = from_value(request["paths"].clone())?;
    let items = paths.into_iter().map(|path| (path.into(), None)).collect();
    let results = kreuzberg::batch_extract_file_sync(items, &config)?;
    Ok(json!({"results": results.into_iter().map(outcome).collect::<Value>()}))
}

/// Returns Kreuzberg's configuration, or the reason that the request cannot be served as asked.
/// OCR is on only where the request allows it and the preset names a backend.
fn configure(request: &Value) -> Result<Value, String> {
    let options = &request["options"];
    let backend = options["ocr"]["backend"].as_str();
    if !options.is_null() && *options != json!({"ocr": {"backend": backend}}) {
        return Err("this driver takes no option but ocr.backend; kreuzberg-python takes more".into());
    }
    let force = request["force_ocr"] == true;
    let ocr = backend.filter(|_| force || request["ocr"] == true).map(|name| ocr(name, request)).transpose()?;
    Ok(json!({
        "output_format": "markdown",
        "use_cache": false,
        "disable_ocr": ocr.is_none(),
        "ocr": ocr,
        "force_ocr": force,
        "max_concurrent_extractions": request["batch_size"].as_u64().filter(|&size| size > 0),
    }))
}

/// Returns the settings of OCR, or the reason that the request's languages cannot be read.
fn ocr(name: &str, request: &Value) -> Result<Value, String> {
    let backend = kreuzberg::get_ocr_backend_registry().read().get(name).map_err(|error| error.to_string())?;
    let languages: Vec<String> = from_value(request["languages"].clone()).unwrap_or_else(|_| vec!["eng".into()]);
    let all = languages.join("+");

    // Tesseract reads embedded pictures, whatever the backend, and quietly skips them without its data.
    let data = PathBuf::from(env::var_os("TESSDATA_PREFIX").unwrap_or_default());
    if let Some(code) = languages.iter().find(|code| !data.join(format!("{code}.traineddata")).is_file()) {
        return Err(format!("Tesseract has no data for the language {code}"));
    }

    // PaddleOCR reads English with any one language, and only English when given several or an unknown one.
    let foreign: Vec<&str> = languages.iter().map(String::as_str).filter(|&code| code != "eng").collect();
    let language = foreign.first().unwrap_or(&"eng");
    if name != "tesseract" && (foreign.len() > 1 || !backend.supports_language(language)) {
        return Err(format!("this driver cannot read {all} with {name}"));
    }
    Ok(json!({"backend": name, "language": language, "tesseract_config": {"language": all, "use_cache": false}}))
}

fn outcome(result: ExtractionResult) -> Value {
    match result.metadata.error {
        Some(error) => json!({"error": error.message}),
        None => json!({"content": result.content}),
    }
}
