//! Kreuzberg's Rust crate. The features in each framework's Cargo.toml decide what it can do.

use std::error::Error;
use std::io::{self, BufRead, Write};
use std::panic::catch_unwind;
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
    let config = configure(request)?;
    if let Some(path) = request["path"].as_str() {
        return Ok(outcome(kreuzberg::extract_file_sync(path, None, &config)?));
    }
    let paths: Vec<String> = from_value(request["paths"].clone())?;
    let items = paths.into_iter().map(|path| (path.into(), None)).collect();
    let results = kreuzberg::batch_extract_file_sync(items, &config)?;
    Ok(json!({"results": results.into_iter().map(outcome).collect::<Value>()}))
}

/// OCR is on only where the request allows it and the preset names a backend.
fn configure(request: &Value) -> serde_json::Result<ExtractionConfig> {
    let force = request["force_ocr"] == true;
    let backend = &request["options"]["ocr"]["backend"];
    let ocr = (force || request["ocr"] == true) && backend.is_string();
    from_value(json!({
        "output_format": "markdown",
        "use_cache": false,
        // Embedded pictures go to Tesseract, whatever the backend.
        "ocr": ocr.then(|| json!({"backend": backend, "language": "eng", "tesseract_config": {"use_cache": false}})),
        "disable_ocr": !ocr,
        "force_ocr": force,
        "max_concurrent_extractions": request["batch_size"].as_u64().filter(|&size| size > 0),
    }))
}

fn outcome(result: ExtractionResult) -> Value {
    match result.metadata.error {
        Some(error) => json!({"error": error.message}),
        None => json!({"content": result.content}),
    }
}
