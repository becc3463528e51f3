# conda env create -f environment.yml && conda activate kmeans-lessons && make lab
name: kmeans-lessons
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - make
  - pip
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.4
  - jupytext>=1.17
  - lazy-loader>=0.4
  - matplotlib-base>=3.10
  - nbformat>=5.10
  - nbgrader>=0.9.5,<0.10
  - numba>=0.61
  - numpy>=2.0
  - pandas>=2.2
  - pillow>=11
  - scikit-learn>=1.7
  - scipy>=1.14
  - threadpoolctl>=3.5
  # For `make test` and `make lint`
  - editables
  - hatchling>=1.26
  - hypothesis
  - mypy
  - nbval>=0.11
  - pytest
  - pytest-xdist
  - ruff
  - pip:
      - playwright
      - --editable .
