"""Downloads Marker's models and font. A trial conversion would leave its model servers running."""

from huggingface_hub import hf_hub_download, snapshot_download
from marker.util import download_font
from surya.common.s3 import S3DownloaderMixin, download_directory
from surya.settings import settings

snapshot_download(settings.FAST_LAYOUT_MODEL_CHECKPOINT.removeprefix("hf://"))
for name in (settings.SURYA_GGUF_MODEL_FILE, settings.SURYA_GGUF_MMPROJ_FILE):
    hf_hub_download(settings.SURYA_GGUF_REPO, name)
checkpoint = settings.OCR_ERROR_MODEL_CHECKPOINT
download_directory(checkpoint.removeprefix("s3://"), S3DownloaderMixin.get_local_path(checkpoint))
download_font()
