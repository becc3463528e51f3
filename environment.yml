# conda env create -f environment.yml && conda activate kmeans-lessons && make lab
name: kmeans-lessons
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - make
  - pip
  - alembic>=1.13
  - beautifulsoup4>=4.13
  - cattrs>=24.1
  - filelock>=3.15
  - ipython>=8
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.4
  - jupytext>=1.17
  - lazy-loader>=0.4
  - llvmlite>=0.44
  - markdown-it-py>=3
  - markupsafe>=2.1
  - matplotlib-base>=3.10
  - nbclient>=0.10
  - nbconvert>=7.16
  - nbformat>=5.10
  - nbgrader>=0.9.5,<0.10
  - numba>=0.61,<0.69
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2
  - pillow>=11
  - psutil>=6
  - pygments>=2.17
  - scikit-learn>=1.7
  - scipy>=1.14
  - sqlalchemy>=2
  - threadpoolctl>=3.5
  - traitlets>=5.14
  - xlrd>=2.0
  - xlsxwriter>=3.2
  # For `make test` and `make lint`
  - hatchling>=1.26
  - hypothesis
  - mypy
  - nbval>=0.11
  - playwright-python
  - pytest
  - pytest-rerunfailures
  - pytest-xdist
  - ruff
  # The course itself, and what conda-forge lacks or has only in older versions
  - pip:
      - faust-cchardet>=3.2
      - landlock>=1.0.0.dev5; sys_platform == 'linux'
      - pyseccomp>=0.1.2; sys_platform == 'linux'
      - python-calamine>=0.12
      - --editable .
