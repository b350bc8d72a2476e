<?php

// Kreuzberg's PHP extension.

declare(strict_types=1);

/**
 * Tells why a request cannot be served as asked. Without a language's data, Kreuzberg would go on without OCR.
 *
 * @param array<string, mixed> $request
 */
function refusal(array $request): ?string
{
    if (!empty($request['options'])) {
        return 'this driver takes no options; kreuzberg-python does';
    }
    foreach ($request['languages'] ?? [] as $code) {
        if (!is_file(getenv('TESSDATA_PREFIX') . "/$code.traineddata")) {
            return "Tesseract has no data for the language $code";
        }
    }

    return null;
}

/** @param array<string, mixed> $request */
function configure(array $request): string
{
    $force = $request['force_ocr'] ?? false;
    $ocr = $force || ($request['ocr'] ?? false);
    $tesseract = [
        'backend' => 'tesseract',
        'tesseract_config' => ['language' => implode('+', $request['languages'] ?? ['eng']), 'use_cache' => false],
        // The default pipeline has PaddleOCR as a second stage, for poor results.
        'pipeline' => ['stages' => [['backend' => 'tesseract']]],
    ];

    return json_encode([
        'output_format' => 'markdown',
        'use_cache' => false,
        'ocr' => $ocr ? $tesseract : null,
        'disable_ocr' => !$ocr,
        'force_ocr' => $force,
        'max_concurrent_extractions' => $request['batch_size'] ?? null,
    ], JSON_THROW_ON_ERROR);
}

/**
 * Tells a failure, which a batch gives as content, by its metadata.
 *
 * @return array<string, string>
 */
function batchOutcome(object $result): array
{
    $error = $result->metadata?->getCustom('error');

    return $error ? ['error' => $error->message] : ['content' => $result->content];
}

/**
 * @param array<string, mixed> $request
 * @return array<string, mixed>
 */
function answer(array $request): array
{
    if ($reason = refusal($request)) {
        return ['unavailable' => $reason];
    }
    try {
        if (isset($request['paths'])) {
            $results = kreuzberg_batch_extract_files($request['paths'], configure($request));

            return ['results' => array_map(batchOutcome(...), $results)];
        }

        return ['content' => kreuzberg_extract_file($request['path'], null, configure($request))->content];
    } catch (Throwable $failure) {
        return ['error' => $failure->getMessage()];
    }
}

echo "READY\n";
while (($line = fgets(STDIN)) !== false) {
    $request = json_decode($line, true, flags: JSON_THROW_ON_ERROR);
    echo json_encode(['id' => $request['id'] ?? null] + answer($request), JSON_THROW_ON_ERROR | JSON_UNESCAPED_UNICODE), "\n";
}
