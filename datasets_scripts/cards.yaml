# What `zp-coref corpus export` says on a dataset card.
corpora:
  zh-chat: Short Chinese chats, mostly without punctuation and rich in dropped objects.
  zh-scenes: Short Chinese scenes for kinds of error that persist, such as a curt answer about a third person, an addressee called by name, or he and she after a quotation. It has no validation split.
  zh-written: Chinese subtitles, fiction, chat, support, news, posts and lists of look-alike people.
  ko-written: Korean subtitles, fiction, chat, support, news, posts and lists of look-alike people.
  ja-written: Japanese subtitles, fiction, chat, support, news, posts, handbooks and lists of look-alike people.
  zh-coref: Chinese encyclopedia text, news, dialogue and fiction, some in traditional script.
  zh-wide: Chinese fiction, government reports, meetings, subtitles and recipes. Its training split also has encyclopedia text, news and dialogue.
  ko-coref: Korean encyclopedia text, news, fiction and dialogue.
  ja-coref: Japanese chat, news, encyclopedia text and stories. Its convention is not that of the Kyoto corpora.

sources:
  written: [written by a language model for zp-coref, CC BY-SA 4.0]
  cmrc2018: ["Wikipedia, through github.com/ymcui/cmrc2018", CC BY-SA 4.0]
  drcd: ["Wikipedia, through github.com/DRCKnowledgeTeam/DRCD", CC BY-SA 3.0]
  ntrex: [github.com/MicrosoftTranslator/NTREX, CC BY-SA 4.0]
  gcdt: ["Wikinews, through github.com/logan-siyao-peng/GCDT", Apache-2.0; Wikinews is CC BY]
  kdconv: [github.com/thu-coai/KdConv, Apache-2.0]
  crosswoz: [github.com/thu-coai/CrossWOZ, Apache-2.0]
  storybooks: ["github.com/global-asp/sbc-source, which names each story's authors", CC BY]
  luxun: ["Lu Xun, through github.com/Ac-heron/luxun", public domain]
  xiaohong: ["Xiao Hong, through github.com/hankinghu/literature-books", public domain]
  yudafu: ["Yu Dafu, through github.com/hankinghu/literature-books", public domain]
  zhuziqing: ["Zhu Ziqing, through github.com/hankinghu/literature-books", public domain]
  gov: ["Chinese local governments' work reports, through github.com/lawtext/gov", "official documents, outside copyright"]
  pdis: [github.com/audreyt/transcript, CC0]
  udhk: [the film subtitles of github.com/UniversalDependencies/UD_Chinese-HK, CC BY-SA 4.0]
  howtocook: [github.com/Anduin2017/HowToCook, Unlicense]
  kowiki: ["Korean Wikipedia, through github.com/97danielj/WordEmbedding", CC BY-SA]
  koconovel: [the text of github.com/storidient/KoCoNovel, CC BY-SA 4.0]
  ncsoft: [github.com/minseye/korean-english-context-aware-translation-dataset, CC BY 4.0]
  jsquad: ["Wikipedia, through github.com/yahoojapan/JGLUE", CC BY-SA 4.0]
  wac: [the text of github.com/ku-nlp/WikipediaAnnotatedCorpus, CC BY-SA 4.0]
  realpersonachat: [github.com/nu-dialogue/real-persona-chat, CC BY-SA 4.0]

template: |
  ---
  language: {{ name[:2] }}
  license: cc-by-sa-4.0
  annotations_creators: [machine-generated]
  language_creators: [{{ "machine-generated" if "written" in sources else "found" }}]
  tags: [zp-coref, zero-pronoun-resolution, coreference-resolution]
  configs:
  - config_name: default
    data_files:
  {% for split in splits %}
    - {split: {{ split }}, path: "{{ split }}.*"}
  {% endfor %}
  ---

  # {{ name }}

  {{ summary }}

  {% if "written" in sources %}
  **The text is model-written and model-labelled**, by [this guide](GUIDE.md). Its people and events
  are invented, and it drops more pronouns than real text does. Train and tune on it, and call any
  score from it one on model-written text.
  {% else %}
  **The text is real and unfiltered, and is model-labelled**, by [this guide](GUIDE.md). A score on it
  shows agreement with those labels, and cannot be compared with one on a corpus labelled by people.
  {% endif %}

  | Split | Documents | Characters | Zeros |
  |---|--:|--:|--:|
  {% for split, documents in splits.items() %}
  | {{ split }} | {{ documents | length }} | {{ documents | map(attribute="text") | map("length") | sum }} | {{ documents | map(attribute="zeros") | map("length") | sum }} |
  {% endfor %}

  Each row is a zp-coref record. Offsets index `text`, end exclusive. `clusters` lists each entity's
  mentions. A dropped pronoun is the empty span `[p, p]` there, and is described in `zeros`.

  ## Sources and licences

  The labels are under CC BY-SA 4.0. Each text keeps the licence of its `source`.

  | `source` | Text | Licence |
  |---|---|---|
  {% for source, (origin, licence) in sources.items() %}
  | {{ source }} | {{ origin }} | {{ licence }} |
  {% endfor %}
