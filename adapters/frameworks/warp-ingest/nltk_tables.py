"""Copies the English stop words and sentence model from conda-forge's NLTK data to $NLTK_DATA."""

import os
import pickle
import shutil
from pathlib import Path

from nltk.tokenize.punkt import save_punkt_params

os.umask(0o022)  # NLTK refuses data that others may write
source = next(Path("conda").glob("**/nltk_data/tokenizers")).parent
stop_words = Path(os.environ["NLTK_DATA"], "corpora/stopwords")
tables = Path(os.environ["NLTK_DATA"], "tokenizers/punkt_tab/english")
for folder in (stop_words, tables):
    folder.mkdir(parents=True, exist_ok=True)

shutil.copyfile(source / "corpora/stopwords/english", stop_words / "english")
# The package holds the model as a pickle, and NLTK reads it only as tables.
model = pickle.loads((source / "tokenizers/punkt/PY3/english.pickle").read_bytes())
save_punkt_params(model._params, dir=str(tables))
