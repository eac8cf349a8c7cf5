format: jb-book
root: book/index
parts:
  - caption: "Part I: Sparse signals"
    numbered: 1
    chapters:
      - glob: book/part1/*
  - caption: "Part II: Random features"
    numbered: 1
    chapters:
      - glob: book/part2/*
  - caption: "Part III: Beyond the papers"
    numbered: 1
    chapters:
      - glob: book/part3/*
  - caption: "Part IV: The answer"
    numbered: 1
    chapters:
      - glob: book/part4/*
  - caption: Reference
    chapters:
      - file: book/reference/glossary
      - file: book/reference/notation
      - file: book/reference/results
      - file: book/reference/errata
      - file: book/reference/teaching
      - file: book/reference/marking
      - file: book/reference/api
      - file: book/reference/bibliography
      - file: book/reference/book-index
  - caption: For authors and developers
    chapters:
      - file: book/reference/writing
      - file: book/reference/developing
      - file: book/reference/publishing
      - file: book/reference/performance
