title: "spacy-framesem"
description: "Train a frame-semantic parser on FrameNet 1.7 and MASC. docs/training.md explains each step."

vars:
  # Each corpus is a zip, a folder, or a name that is looked for in NLTK's data and then downloaded.
  framenet: "framenet_v17"
  treebank: "masc"
  paper_framenet: "framenet_v15"
  encoder: "sentence-transformers/all-MiniLM-L12-v2"
  exemplar_share: 0.55
  # CoNLL-2005, for those who hold its licence.
  conll_train: "corpus/propbank/train.conll"
  conll_dev: "corpus/propbank/dev.conll"
  conll_test: "corpus/propbank/test.conll"
  gpu: "auto"
  name: "framesem"
  version: "0.1.0"

directories: ["corpus", "training", "packages"]

workflows:
  train: [convert, train-trees, parse-framenet, train-frames, reparse-framenet, polish, average, tune, evaluate]
  sample: [sample-train-trees, sample-parse, sample-train-frames, sample-tune, sample-evaluate]
  paper: [paper-convert, paper-parse, paper-tables]
  propbank: [propbank-train, propbank-evaluate]

commands:
  - name: convert
    help: "Split the corpora into train, dev and test files."
    script:
      - >-
        python -m spacy_framesem convert --framenet "${vars.framenet}" --treebank "${vars.treebank}"
        --exemplar-share ${vars.exemplar_share} -o corpus --force
    outputs:
      - corpus/lexicon.json.gz
      - corpus/exemplars-train.jsonl
      - corpus/fulltext-train.jsonl
      - corpus/trees-train.jsonl

  - name: train-trees
    help: "Train the encoder and the chart parser on the treebank."
    script:
      - >-
        python -m spacy_framesem train configs/trees.cfg -o training/trees --gpu-id ${vars.gpu}
        --paths.encoder "${vars.encoder}"
    deps: [configs/trees.cfg, corpus/trees-train.jsonl]
    outputs: [training/trees/model-best]

  - name: parse-framenet
    help: "Parse FrameNet's training sentences once, and keep the trees."
    script:
      - >-
        python -m spacy_framesem trees corpus/fulltext-train.jsonl -o corpus/parsed/fulltext-train.jsonl
        --model training/trees/model-best --gpu-id ${vars.gpu} --force
      - >-
        python -m spacy_framesem trees corpus/exemplars-train.jsonl -o corpus/parsed/exemplars-train.jsonl
        --model training/trees/model-best --gpu-id ${vars.gpu} --force
    deps: [training/trees/model-best, corpus/fulltext-train.jsonl, corpus/exemplars-train.jsonl]
    outputs: [corpus/parsed]

  - name: train-frames
    help: "Train all four heads together."
    script:
      - python -m spacy_framesem train configs/frames.cfg -o training/frames --gpu-id ${vars.gpu}
    deps: [configs/frames.cfg, training/trees/model-best, corpus/parsed, corpus/lexicon.json.gz]
    outputs: [training/frames/model-best]

  - name: reparse-framenet
    help: "Parse FrameNet's training sentences again, with the better parser."
    script:
      - >-
        python -m spacy_framesem trees corpus/fulltext-train.jsonl -o corpus/reparsed/fulltext-train.jsonl
        --model training/frames/model-best --gpu-id ${vars.gpu} --force
      - >-
        python -m spacy_framesem trees corpus/exemplars-train.jsonl -o corpus/reparsed/exemplars-train.jsonl
        --model training/frames/model-best --gpu-id ${vars.gpu} --force
    deps: [training/frames/model-best, corpus/fulltext-train.jsonl, corpus/exemplars-train.jsonl]
    outputs: [corpus/reparsed]

  - name: polish
    help: "Train all four heads for a second round."
    script:
      - python -m spacy_framesem train configs/polish.cfg -o training/polish --gpu-id ${vars.gpu}
    deps: [configs/polish.cfg, training/frames/model-best, corpus/reparsed]
    outputs: [training/polish/model-best]

  - name: average
    help: "Average the weights of the two rounds."
    script:
      - >-
        python -m spacy_framesem average training/frames/model-best training/polish/model-best -o training/averaged
        --force
    deps: [training/frames/model-best, training/polish/model-best]
    outputs: [training/averaged]

  - name: tune
    help: "Choose the thresholds and calibrate the scores on dev."
    script:
      - >-
        python -m spacy_framesem tune training/averaged corpus/fulltext-dev.jsonl -o training/model-best
        --gpu-id ${vars.gpu} --force
    deps: [training/averaged, corpus/fulltext-dev.jsonl]
    outputs: [training/model-best]

  - name: evaluate
    help: "Score the pipeline on the test sets."
    script:
      - >-
        python -m spacy_framesem evaluate corpus/fulltext-test.jsonl corpus/trees-test.jsonl
        --model training/model-best -o training/scores.json --gpu-id ${vars.gpu} --force
    deps: [training/model-best, corpus/fulltext-test.jsonl, corpus/trees-test.jsonl]
    outputs: [training/scores.json]

  - name: package
    help: "Make a wheel of the trained pipeline, with 8-bit weights."
    script:
      - >-
        python -m spacy_framesem export training/model-best -o training/exported
        --name ${vars.name} --version ${vars.version} --force
      - python -m spacy package training/exported packages --build wheel --force
    deps: [training/model-best]
    outputs_no_cache: ["packages/en_${vars.name}-${vars.version}"]

  - name: embed
    help: "Make the trained pipeline the one that ships in this package."
    script:
      - >-
        python -m spacy_framesem export training/model-best -o spacy_framesem/embedded
        --name ${vars.name} --version ${vars.version} --force
    deps: [training/model-best]
    outputs: [spacy_framesem/embedded]

  - name: paper-convert
    help: "Split FrameNet 1.5, which is for non-commercial use."
    script:
      - python -m spacy_framesem convert --framenet "${vars.paper_framenet}" -o corpus/paper --force
    outputs: [corpus/paper/lexicon.json.gz, corpus/paper/fulltext-train.jsonl]

  - name: paper-parse
    help: "Give its full text the embedded parser's trees."
    script:
      - >-
        python -m spacy_framesem trees corpus/paper/fulltext-train.jsonl -o corpus/paper/parsed/fulltext-train.jsonl
        --gpu-id ${vars.gpu} --force
      - >-
        python -m spacy_framesem trees corpus/paper/fulltext-dev.jsonl -o corpus/paper/parsed/fulltext-dev.jsonl
        --gpu-id ${vars.gpu} --force
      - >-
        python -m spacy_framesem trees corpus/paper/fulltext-test.jsonl -o corpus/paper/parsed/fulltext-test.jsonl
        --gpu-id ${vars.gpu} --force
    deps: [corpus/paper/fulltext-train.jsonl]
    outputs: [corpus/paper/parsed]

  - name: paper-tables
    help: "Train and score each set-up that the paper compares."
    script:
      - python benchmarks/paper_tables.py configs/paper-small.cfg corpus/paper training/paper ${vars.gpu}
    deps: [configs/paper-small.cfg, corpus/paper/parsed]
    outputs: [training/paper/tables.md]

  - name: propbank-train
    help: "Train predicate detection and role labelling on CoNLL-2005's columns, with their given trees."
    script:
      - >-
        python -m spacy_framesem train configs/propbank.cfg -o training/propbank --gpu-id ${vars.gpu}
        --paths.train "${vars.conll_train}" --paths.dev "${vars.conll_dev}"
    deps: [configs/propbank.cfg, "${vars.conll_train}", "${vars.conll_dev}"]
    outputs: [training/propbank/model-best]

  - name: propbank-evaluate
    help: "Score that pipeline by CoNLL-2005's rules."
    script:
      - >-
        python -m spacy_framesem evaluate "${vars.conll_test}" --model training/propbank/model-best
        -o training/propbank/scores.json --gpu-id ${vars.gpu} --force
    deps: [training/propbank/model-best, "${vars.conll_test}"]
    outputs: [training/propbank/scores.json]

  - name: sample-train-trees
    help: "train-trees, on the sample."
    script:
      - >-
        python -m spacy_framesem train configs/trees.cfg -o training/sample/trees --gpu-id ${vars.gpu}
        --paths.corpus assets --paths.encoder "${vars.encoder}"
        --training.max_steps 60 --training.batcher.size 200 --training.batcher.buffer 100
        --training.optimizer.warmup_steps 5
    deps: [configs/trees.cfg, assets/trees-train.jsonl]
    outputs: [training/sample/trees/model-best]

  - name: sample-parse
    help: "parse-framenet, on the sample."
    script:
      - >-
        python -m spacy_framesem trees assets/fulltext-train.jsonl -o training/sample/parsed/fulltext-train.jsonl
        --model training/sample/trees/model-best --gpu-id ${vars.gpu} --force
      - >-
        python -m spacy_framesem trees assets/exemplars-train.jsonl -o training/sample/parsed/exemplars-train.jsonl
        --model training/sample/trees/model-best --gpu-id ${vars.gpu} --force
    deps: [training/sample/trees/model-best, assets/fulltext-train.jsonl, assets/exemplars-train.jsonl]
    outputs: [training/sample/parsed]

  - name: sample-train-frames
    help: "train-frames, on the sample."
    script:
      - >-
        python -m spacy_framesem train configs/frames.cfg -o training/sample/frames --gpu-id ${vars.gpu}
        --paths.corpus assets --paths.parsed training/sample/parsed --paths.trees training/sample/trees/model-best
        --paths.lexicon spacy_framesem/embedded/frame_classifier/lexicon.json.gz --corpora.train.records 500
        --training.max_steps 80 --training.batcher.size 200 --training.batcher.buffer 100
        --training.optimizer.warmup_steps 5
    deps: [configs/frames.cfg, training/sample/trees/model-best, training/sample/parsed]
    outputs: [training/sample/frames/model-best]

  - name: sample-tune
    help: "tune, on the sample."
    script:
      - >-
        python -m spacy_framesem tune training/sample/frames/model-best assets/fulltext-dev.jsonl
        -o training/sample/model-best --gpu-id ${vars.gpu} --force
    deps: [training/sample/frames/model-best, assets/fulltext-dev.jsonl]
    outputs: [training/sample/model-best]

  - name: sample-evaluate
    help: "evaluate, on the sample's dev sentences."
    script:
      - >-
        python -m spacy_framesem evaluate assets/fulltext-dev.jsonl assets/trees-dev.jsonl
        --model training/sample/model-best -o training/sample/scores.json --gpu-id ${vars.gpu} --force
    deps: [training/sample/model-best, assets/fulltext-dev.jsonl, assets/trees-dev.jsonl]
    outputs: [training/sample/scores.json]
