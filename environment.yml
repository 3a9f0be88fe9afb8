name: glove_edu
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13 # repo2docker (Binder) ignores a version range
  - pip
  - pip:
      - --editable .[test]
