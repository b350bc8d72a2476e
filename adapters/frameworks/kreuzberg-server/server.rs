//! Starts Kreuzberg's own server on a port of the loopback. Its command does the
//! same, and compiles only together with OCR and the ONNX runtime.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let port = std::env::args().nth(1).ok_or("give a port")?.parse()?;
    let serving = kreuzberg::api::serve_with_config("127.0.0.1", port, kreuzberg::ExtractionConfig::default());
    Ok(tokio::runtime::Runtime::new()?.block_on(serving)?)
}
