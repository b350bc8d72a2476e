// Kreuzberg's C library.

#include <jansson.h>
#include <kreuzberg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// refusal returns the reply to a request that cannot be served as asked, or else NULL.
// Without a language's data, Kreuzberg would quietly go on without OCR.
static json_t *refusal(const json_t *request) {
  if (json_object_size(json_object_get(request, "options")) > 0) {
    return json_pack("{s:s}", "unavailable", "this driver takes no options; kreuzberg-python does");
  }
  size_t i;
  json_t *code;
  json_array_foreach(json_object_get(request, "languages"), i, code) {
    json_t *file = json_sprintf("%s/%s.traineddata", getenv("TESSDATA_PREFIX"), json_string_value(code));
    bool found = file && access(json_string_value(file), R_OK) == 0;
    json_decref(file);
    if (!found) {
      return json_pack("{s:s+}", "unavailable", "Tesseract has no data for the language ", json_string_value(code));
    }
  }
  return NULL;
}

// language returns a request's languages as Tesseract takes them, such as "deu+eng".
static json_t *language(const json_t *request) {
  size_t i;
  json_t *code, *joined = json_string("eng");
  json_array_foreach(json_object_get(request, "languages"), i, code) {
    json_t *longer = i ? json_sprintf("%s+%s", json_string_value(joined), json_string_value(code)) : json_incref(code);
    json_decref(joined);
    joined = longer;
  }
  return joined;
}

// configure returns Kreuzberg's configuration for a request, as JSON to be freed.
static char *configure(const json_t *request) {
  bool force = json_is_true(json_object_get(request, "force_ocr"));
  bool ocr = force || json_is_true(json_object_get(request, "ocr"));
  json_t *config = json_pack("{s:s, s:b, s:b, s:b, s:O?}", "output_format", "markdown", "use_cache", false,
                             "disable_ocr", !ocr, "force_ocr", force, "max_concurrent_extractions",
                             json_object_get(request, "batch_size"));
  if (ocr) {
    // The default pipeline has PaddleOCR as a second stage, for poor results.
    json_object_set_new(config, "ocr",
                        json_pack("{s:s, s:{s:o, s:b}, s:{s:[{s:s}]}}", "backend", "tesseract", "tesseract_config",
                                  "language", language(request), "use_cache", false, "pipeline", "stages", "backend",
                                  "tesseract"));
  }
  char *text = json_dumps(config, 0);
  json_decref(config);
  return text;
}

static json_t *last_error(void) {
  const char *message = kreuzberg_last_error();
  return json_pack("{s:s}", "error", message ? message : "Kreuzberg failed with no message");
}

static json_t *outcome(const CExtractionResult *result) {
  return result ? json_pack("{s:s}", "content", result->content) : last_error();
}

// batch_outcome tells a failure, which a batch gives as content, by its metadata.
static json_t *batch_outcome(const CExtractionResult *result) {
  json_t *metadata = result && result->metadata_json ? json_loads(result->metadata_json, JSON_ALLOW_NUL, NULL) : NULL;
  json_t *message = json_object_get(json_object_get(metadata, "error"), "message");
  json_t *reply = message ? json_pack("{s:O}", "error", message) : outcome(result);
  json_decref(metadata);
  return reply;
}

static json_t *extract(const char *path, const char *config) {
  CExtractionResult *result = kreuzberg_extract_file_sync_with_config(path, config);
  json_t *reply = outcome(result);
  kreuzberg_free_result(result);
  return reply;
}

static json_t *batch(const json_t *list, const char *config) {
  size_t count = json_array_size(list);
  const char **paths = calloc(count + 1, sizeof *paths);
  if (!paths) {
    abort();
  }
  for (size_t i = 0; i < count; i++) {
    paths[i] = json_string_value(json_array_get(list, i));
  }
  CBatchResult *done = kreuzberg_batch_extract_files_sync(paths, NULL, count, config);
  free(paths);
  if (!done) {
    return last_error();
  }
  json_t *results = json_array();
  for (size_t i = 0; i < done->count; i++) {
    json_array_append_new(results, batch_outcome(done->results[i]));
  }
  kreuzberg_free_batch_result(done);
  return json_pack("{s:o}", "results", results);
}

int main(int argc, char **argv) {
  if (argc > 1 && strcmp(argv[1], "--version") == 0) {
    puts(kreuzberg_version());
    return 0;
  }
  puts("READY");
  fflush(stdout);
  for (json_t *request; (request = json_loadf(stdin, JSON_DISABLE_EOF_CHECK, NULL)); json_decref(request)) {
    char *config = configure(request);
    const char *path = json_string_value(json_object_get(request, "path"));
    json_t *reply = refusal(request);
    if (!reply) {
      reply = path ? extract(path, config) : batch(json_object_get(request, "paths"), config);
    }
    json_object_set(reply, "id", json_object_get(request, "id"));
    json_dumpf(reply, stdout, JSON_COMPACT);
    putchar('\n');
    fflush(stdout);
    json_decref(reply);
    free(config);
  }
  return 0;
}
