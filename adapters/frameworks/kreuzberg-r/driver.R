# Kreuzberg's R binding.

library(kreuzberg)

# Tells why a request cannot be served as asked. Without a language's data, Kreuzberg would go on without OCR.
refusal <- function(request) {
  if (length(request[["options"]]) > 0) {
    return("this driver takes no options; kreuzberg-python does")
  }
  for (code in request[["languages"]]) {
    if (!file.exists(file.path(Sys.getenv("TESSDATA_PREFIX"), paste0(code, ".traineddata")))) {
      return(paste("Tesseract has no data for the language", code))
    }
  }
  NULL
}

configure <- function(request) {
  force <- isTRUE(request[["force_ocr"]])
  ocr <- force || isTRUE(request[["ocr"]])
  config <- list(output_format = "markdown", use_cache = FALSE, disable_ocr = !ocr, force_ocr = force)
  config$max_concurrent_extractions <- request[["batch_size"]]
  if (ocr) {
    language <- paste(request[["languages"]], collapse = "+")
    config$ocr <- list(
      backend = "tesseract",
      tesseract_config = list(language = if (nzchar(language)) language else "eng", use_cache = FALSE),
      # The default pipeline has PaddleOCR as a second stage, for poor results.
      pipeline = list(stages = list(list(backend = "tesseract")))
    )
  }
  config
}

outcome <- function(result) {
  error <- result[["metadata"]][["error"]]
  if (is.null(error)) list(content = result[["content"]]) else list(error = error[["message"]])
}

answer <- function(request) {
  if (!is.null(reason <- refusal(request))) {
    return(list(unavailable = reason))
  }
  if (is.null(request[["paths"]])) {
    return(outcome(extract_file_sync(request[["path"]], config = configure(request))))
  }
  list(results = lapply(batch_extract_files_sync(unlist(request[["paths"]]), configure(request)), outcome))
}

send <- function(line) {
  writeLines(line, useBytes = TRUE)
  flush(stdout())
}

# Paths and texts are UTF-8, whatever the user's locale.
for (locale in c("C.UTF-8", "en_US.UTF-8")) {
  if (!l10n_info()[["UTF-8"]]) Sys.setlocale("LC_CTYPE", locale)
}

requests <- file("stdin", open = "r")
send("READY")
while (length(line <- readLines(requests, n = 1, encoding = "UTF-8")) > 0) {
  request <- jsonlite::parse_json(line)
  reply <- tryCatch(answer(request), error = function(failure) list(error = conditionMessage(failure)))
  reply$id <- request[["id"]]
  send(jsonlite::toJSON(reply, auto_unbox = TRUE))
}
