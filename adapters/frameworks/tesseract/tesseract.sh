# Runs Tesseract on the image $1 in the languages $2, such as deu+eng. Left to
# itself, Tesseract skips a missing language if it has another of them.
IFS=+
for code in $2; do
	if [ ! -f "$TESSDATA_PREFIX/$code.traineddata" ]; then
		echo "Tesseract has no data for the language $code; put $code.traineddata in $TESSDATA_PREFIX" >&2
		exit 1
	fi
done
exec tesseract "$1" stdout -l "$2"
