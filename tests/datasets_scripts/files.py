"""One small file in each format, written for the tests from the formats' descriptions."""

import json

RULE = "-" * 120


def _nikl(**annotations):
    sentences = [
        {"id": "N1.1", "form": "민수가 왔다.", "speaker_id": "P1"},
        {
            "id": "N1.2",
            "form": "어제 그 책을 읽었다.",
            "speaker_id": "P2",
            **annotations.pop("second", {}),
        },
    ]
    document = {"id": "N1", "sentence": sentences, **annotations}
    return "\ufeff" + json.dumps(
        {"id": "corpus", "document": [document]}, ensure_ascii=False, indent=2
    )


def _onf_sentence(speaker, *lines):
    return (
        f"{RULE}\n\nPlain sentence:\n---------------\n    unused\n\n"
        "Treebanked sentence:\n--------------------\n    " + "\n    ".join(lines) + "\n\n"
        f"Speaker information:\n--------------------\n    name: {speaker}\n\n"
        "Tree:\n-----\n    (TOP (IP unused))\n\nLeaves:\n-------\n    0   unused\n\n"
    )


_MINSU = {"form": "민수", "sentence_id": "N1.1", "begin": 0, "end": 2}
_READ = {"form": "읽었다", "sentence_id": "N1.2", "begin": 8, "end": 11}

FILES = {
    "a.jsonl": '{"id": 1, "text": "小王来了，又走了。", "clusters": [[[0, 2], [5, 5]]]}\n\n{"text": "好"}\n',
    "a.jsonlines": json.dumps({
        "doc_key": "nw/a", "sentences": [["小王", "来", "了"], ["他", "笑"]],
        "speakers": [["A"] * 3, ["B"] * 2], "clusters": [[[0, 0], [3, 3]]],
    }) + "\n",
    "a.v4_gold_conll": (
        "#begin document (bc/a); part 002\n"
        "bc/a 2 0   小王 NR * - - - A * (1|(2)\n"
        "bc/a 2 1   妈妈 NN * - - - A * 1)\n\n"
        "bc/a\t2\t0\t她\tPN\t*\t-\t-\t-\tB\t*\t(ARG0*)\t(1)\n\n"
        "#end document\n"
    ),
    "a.conllu": (
        "# newdoc id = d\n# global.Entity = eid-etype-head-other\n# sent_id = 1\n"
        "1\tAna\t_\t_\t_\t_\t2\t_\t_\tEntity=(e1-person-1)\n"
        "2\tvino\t_\t_\t_\t_\t0\t_\t_\t_\n"
        "3-4\tdel\t_\t_\t_\t_\t_\t_\t_\t_\n"
        "3\tde\t_\t_\t_\t_\t5\t_\t_\t_\n"
        "4\tel\t_\t_\t_\t_\t5\t_\t_\tEntity=(e2--2\n"
        "5\tmar\t_\t_\t_\t_\t2\t_\t_\tEntity=e2)|SpaceAfter=No\n"
        "6\t.\t_\t_\t_\t_\t2\t_\t_\t_\n\n# sent_id = 2\n"
        "0.1\t_\t_\tPRON\t_\t_\t_\t_\t1:nsubj\tEntity=(e1-person-1)\n"
        "0.2\t_\t_\tPRON\t_\t_\t_\t_\t1:obj\tEntity=(e2--1)\n"
        "1\tAma\t_\t_\t_\t_\t0\t_\t_\t_\n\n"
    ),
    "chtb_0001.coref": (
        '<DOC DOCNO="nw/xinhua/00/chtb_0001@0001@xinhua@nw@ch@on">\n<TEXT PARTNO="000">\n'
        '<COREF ID="1" TYPE="IDENT">*OP* 小王</COREF> 来 了 。\n'
        '<COREF ID="1" TYPE="IDENT">*pro*</COREF> 想 <COREF ID="1" TYPE="IDENT">*PRO*</COREF> 买 A-AMP-B 。\n'
        '</TEXT>\n<TEXT PARTNO="001">\n'
        '<COREF ID="2" TYPE="APPOS" SUBTYPE="HEAD"><COREF ID="1" TYPE="IDENT">他</COREF></COREF> 爱 <COREF ID="1" TYPE="IDENT">自己</COREF> *pro*\n'
        "</TEXT>\n</DOC>\n"
    ),
    "chtb_0001.onf": (
        _onf_sentence("A", "*OP* 小王 来 了 。")
        + _onf_sentence("B", "*pro* 想 *PRO* 买", "A-AMP-B 。")
        + "=" * 120 + "\nCoreference chains for section 0:\n---------------------------------\n\n"
        "    Chain 1 (IDENT)\n               0.0-1      *OP* 小王\n                          "
        "1.0-0 wrapped\n"
        "               1.0-0      *pro*\n               1.2-2      *PRO*\n\n"
        + _onf_sentence("B", "他 爱 自己 *pro*")
        + "=" * 120 + "\nCoreference chains for section 1:\n---------------------------------\n\n"
        "    Chain 2 (APPOS)\n        HEAD   2.0-0      他\n\n"
        "    Chain 1 (IDENT)\n               2.0-0      他\n               2.2-2      自己\n"
    ),
    "a.knp": (
        "# S-ID:doc-00-01 括弧削除\n* 1D\n+ 1D\n"
        "太郎 たろう 太郎 名詞 6 人名 5 * 0 * 0 NIL\nは は は 助詞 9 副助詞 2 * 0 * 0 NIL\n"
        '* -1D\n+ -1D <rel type="ガ" target="太郎" sid="doc-00-01" id="0"/>\n'
        "来た きた 来る 動詞 2 * 0 カ変動詞来 15 タ形 10 NIL\n。 。 。 特殊 1 句点 1 * 0 * 0 "
        "NIL\nEOS\n"
        '# S-ID:doc-00-02 括弧始:（ 括弧終:） 括弧位置:2\n* -1D\n+ -1D <rel type="=" target="太郎" sid="doc-00-01" id="0"/>\n'
        "たろう たろう たろう 名詞 6 普通名詞 1 * 0 * 0 NIL\nEOS\n"
        "# S-ID:doc-01\n* 1D\n+ 1D\nすぐ すぐ すぐ 副詞 8 * 0 * 0 * 0 NIL\n"
        '* -1D\n+ -1D <rel type="ヲ" target="著者"/><rel type="ガ" target="太郎" sid="doc-00-01" id="0"/>\n'
        "見た みた 見る 動詞 2 * 0 母音動詞 1 タ形 10 NIL\nEOS\n"
        "# S-ID:doc-02\n* 1D\n+ 1D\n若い わかい 若い 形容詞 3 * 0 イ形容詞アウオ段 18 基本形 2 "
        "NIL\n"
        '* -1D\n+ -1D <rel type="ガ" target="太郎" sid="doc-00-01" id="0"/>\n'
        "学生 がくせい 学生 名詞 6 普通名詞 1 * 0 * 0 NIL\nだ だ だ 判定詞 4 * 0 判定詞 25 基本形 2 "
        "NIL\nEOS\n"
    ),
    "cr.json": _nikl(CR=[{"mention": [_MINSU, {"form": "x", "sentence_id": "N1.2", "begin": 3, "end": 4}]}]),
    "za2020.json": _nikl(ZA=[{"predicate": _READ, "antecedent": [
        _MINSU | {"type": "subject"}, {"form": "무언가", "type": "object", "sentence_id": "-1", "begin": -1, "end": -1},
    ]}]),
    "za2025.json": _nikl(second={"ZA": [{"predicate": _READ, "ellipsis": [
        {"restored": {"form": "민수가", "type": "subject"}, "antecedent": _MINSU},
        {"restored": {"form": "무언가를", "type": "object"}, "antecedent": [{"form": "무언가", "begin": None, "end": None}]},
    ]}]}),
    "a.za": (
        "늦었으니 <za syn = “sub” per = “2” num = “1” position = “2” > 당신은 </za> 가세요.\tYou "
        "go.\n"
        '<za syn="sub" per="3" num="1">그녀가</za> <za syn="iobj" per="1" num="2" position="2">우리에게</za> 줬다.\n'
        "비가 온다.\n"
    ),
    "a.zh": "[doc]\n<我>S看<红楼梦>\n<他们的>_Pa书<它>__O3本\n[doc]\n好\n",
    "rewrites.txt": "你看过晴天吗\t\t看过\t\t好听吗\t\t晴天好听吗\n小王呢\t\t走了\t\t他去哪了\t\t小王去哪了\n",
    "a.csv": 'id,text,note\n1,"小王来了, ""又""\n走了",x\n2,好,\n',
    "a.txt": "小王来了，\r\n又走了。",
}  # fmt: skip


def write(folder, name, content=None):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    content = FILES[name] if content is None else content
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
