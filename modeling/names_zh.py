"""Which Chinese mentions can serve as an entity's name, and in what short form."""

from __future__ import annotations

from enum import IntEnum

import regex

from .text import LINE_BREAK


class Kind(IntEnum):
    """Best first."""

    NAME = 0
    NOUN = 1
    DESCRIPTION = 2


_BRACKETS = dict(zip("《〈「『“‘（(【[", "》〉」』”’）)】]", strict=True))
_SURNAMES = (
    "[王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何高林罗羅郑鄭梁谢謝宋唐许許韩韓冯馮邓鄧曹彭曾肖蕭萧田董袁"
    "潘于蒋蔣蔡余杜叶葉程苏蘇魏吕呂丁任沈姚卢盧姜崔钟鍾谭譚陆陸汪范金石廖贾賈夏韦韋傅方白邹鄒孟熊秦邱江尹薛闫段雷"
    "侯龙龍史陶黎贺賀顾顧毛郝龚邵万萬钱錢严嚴武戴莫孔汤湯习習温溫鲁魯赖賴洪施柯朴]"
)
_FOREIGN_SOUNDS = (
    "[阿埃艾爱愛安奥奧巴拜班邦保贝貝本比彼波伯勃博布查达達戴丹道得德登迪蒂丁顿頓多厄恩尔爾法菲费費芬夫弗佛福盖蓋冈格"
    "戈古哈海汉漢赫亨华華霍基吉加贾賈杰傑金京卡凯凱坎康考柯科克肯库庫拉莱萊兰蘭朗劳勞勒雷蕾里理丽麗利莉林琳卢盧鲁魯路"
    "伦倫罗羅洛马馬玛瑪迈麦麥曼梅蒙米密摩莫默姆穆拿纳納娜奈南内內尼妮涅纽努诺諾欧歐帕潘佩皮珀普奇齐齊乔喬切琼瑞萨薩塞"
    "赛桑瑟森沙莎舍什施史斯丝絲苏蘇索塔泰坦汤湯特提图圖托瓦万威韦韋维維温溫沃乌烏西希锡谢辛休雅亚亞扬耶伊因英尤约約泽"
    "澤扎詹兹茲佐翰逊遜]"
)
# The usual characters of given names. A surname alone tells little: 周末, 高速路 and 顾问 open with
# one. A name with a rarer character counts as a noun, which costs it only its rank.
_GIVEN = (
    "[伟偉芳娜敏静靜丽麗强強磊军軍洋勇艳艷杰傑娟涛濤明超秀霞平刚剛桂英华華玉兰蘭萍红紅玲芬燕彬鹏"
    "鵬辉輝建国國文志海春秋冬夏梅雪琴云雲飞飛龙龍凤鳳鑫浩宇轩軒涵怡欣悦悅婷雅琪思佳嘉俊博晨昊然泽"
    "澤睿瑞琳璐瑶瑤莹瑩颖穎倩慧惠洁潔雯薇蕾菲丹晶露珊珍珠淑贤賢德仁义義礼禮智信忠孝永长長庆慶福禄"
    "寿壽祥荣榮贵貴富兴興旺发發胜勝利成功立新东東南西北振震正中光亮宏洪鸿鴻波峰锋鋒斌武松柏林森山"
    "川江河清源泉润潤民生学學书書家世子小晓曉大天一凡心月星阳陽雨晴岚嵐楠桐枫楓柳莉莲蓮荷菊蓉芝芸"
    "若茜萱美妮娅婉媛娇嬌嫣姗娥宁寧安康健泰和乐樂喜恩爱愛可亦以之如宜依伊诗詩梦夢远遠航帆翔凯凱毅"
    "坚堅卫衛威豪雄奇启啟哲聪聰诚誠铭銘锦錦钧鈞瑜瑾璇琦琛玮瑋珂珏璋彤青蓝紫素秉承继繼绍紹宗祖先元"
    "克良善友朋达達进進跃躍向少伯仲叔季景晖暉旭昌昭晗曦耀炜煒煜熙燃坤培基城岩巍岳嵩沛沐潇瀟澜瀾淼"
    "冰凌寒霖霜虹逸舟行言语語谦謙诺諾韵韻音歌舒曼妍姿君臣彦彥恒恆慕怀懷念意愉恺愷敬政敦斯致锐銳钢"
    "鋼铁鐵根树樹柱栋棟梁梓桦樺棠薪芹苗蓓蕊馨香翠碧巧灵靈凝希晋晉朝来來近应應运運通广廣万萬全连連"
    "满滿顺順有维維纯純绮綺羽翰鸣鳴鹤骏駿驰昕晔曄皓尧堯禹舜贞貞宝寶恬甜屹峻崇尚仪儀伦倫佑俐倚儒兆"
    "冠力勋勳卓升占吉同圣聖守定宪憲容屏州幼延弘彪微]"
)
_PERSON = (
    rf"(?:{_SURNAMES}{_GIVEN}{{1,2}}|老{_SURNAMES}|[小阿](?:{_SURNAMES}|{_GIVEN})"
    rf"|{_FOREIGN_SOUNDS}{{2,}}"
    r"|\p{L}+(?:[·•・‧]\p{L}+)+|\p{Latin}[\p{Latin} .'-]+)"
)
_JOB = (
    "总统|總統|总理|總理|首相|主席|书记|書記|[部省市县縣州局院校社处處厅廳队隊团團会會议議署司厂廠所馆館]长"
    "|[部省市县縣州局院校社处處厅廳队隊团團会會议議署司厂廠所馆館]長|秘书长|秘書長|董事长|董事長|总裁|總裁|经理|經理"
    "|执行官|執行官|总监|總監|主任|大臣|大使|国务卿|國務卿|议员|議員|发言人|發言人|创始人|創辦人|负责人|負責人|领袖|領袖"
    "|教授|博士|专家|專家|学家|學家|作家|画家|畫家|诗人|詩人|记者|記者|导演|導演|演员|演員|歌手|教练|教練|球员|球員"
    "|选手|選手|律师|律師|医生|醫生|法官|将军|將軍|司令|国王|國王|工程师|工程師|分析师|分析師|顾问|顧問|CEO"
)
# What follows a job title without being a person: 总统办公室, 主任秘书, 作家协会.
_OFFICE = regex.compile(r".*(?:[府室会會处處团團部们們队隊局厅廳]|夫人|先生|女士|任期|方面)")
_TITLED = regex.compile(rf".*(?:{_JOB})(?<name>{_PERSON})")
_TITLE = rf"(?:先生|女士|小姐|老师|老師|[总總哥姐叔姨]|{_JOB})"
_PROPER = regex.compile(rf"《.+》|{_PERSON}{_TITLE}?|{_SURNAMES}{_TITLE}")
_FAMILIAR = regex.compile(rf"[小老阿](?<stem>.)|(?<stem>.+?){_TITLE}")
# Emoji, bullets and the like. Brackets are balanced later, and C++ keeps its signs.
_ORNAMENT = r"[\s\p{So}\p{Sk}\p{Cf}\p{Extended_Pictographic}\ufe0f•·*>—–，。！？、：；…~～-]+"
_ORNAMENTS = regex.compile(rf"^{_ORNAMENT}|(?<!{_ORNAMENT[:-1]}){_ORNAMENT}$")
_HOLDS_PRONOUN = regex.compile(r"(?<![其吉利排维維])[他她它牠]|^自己")
_APPOSED = regex.compile(
    rf"(?<name>《[^《》]+》)[这這那]\p{{Han}}{{2,4}}|(?<name>{_PERSON})[这這][个個]?人"
)
_PRONOUN = regex.compile(
    r"(?:[我你妳您咱俺他她它牠祂][们們]?(?:[俩倆]|[两兩二三四几幾][个個人位]人?)?(?:自己|本人|本身|老人家|家)?"
    r"|其|之|此|该|該|自己|自身|本人|彼此|大家|人家"
    r"|对方|對方|双方|雙方|[两兩二三][人者]|[前后後]者|当地|當地|[这這那](?:[里裡裏儿兒边邊些]|一?[个個位家部首本种種款])?)"
)
_INDEFINITE = regex.compile(
    r"某|有[些的个個]|[很许許]多|不少|部分|其他|其它|另|每|任何|所有"
    r"|[个個](?![人体體别別性案股数數子])"  # the classifier alone, as in 有个女人
    r"|[一两兩几幾数數多三四五六七八九十\d][一两兩几幾二三四五六七八九十\d~～至到-]*"
    r"[具颗顆块塊双雙封幅副枚株个個位名只隻条條家部本首张張座间間所辆輛台件种種些群批对對项項款支场場头頭匹棵艘架套篇份]"
)
_DEMONSTRATIVE = regex.compile(r"[这這那该該此本我你妳您咱他她它]")
_LIST = regex.compile(
    r"[、，,；;]|..(?:[与與及跟]|(?<![共颐頤昭太协協雍人永])和(?![平尚田硕碩])).."
)
_LONGEST = {Kind.NAME: 24, Kind.NOUN: 14, Kind.DESCRIPTION: 8}


def short_name(mention: str) -> tuple[Kind, str] | None:
    """None for pronouns and what holds one, lists, indefinites and long descriptions."""
    mention = _ORNAMENTS.sub("", mention)
    if _PRONOUN.fullmatch(mention) or LINE_BREAK.search(mention):
        return None
    name = _balance(regex.sub(r"(?<=.)[（(][^（()）]*[）)]?$", "", mention))
    if work := regex.fullmatch(r"[^《》]*(《[^《》]+》)", name):
        name = work[1]
    elif apposed := _APPOSED.fullmatch(name):  # 《长河》这本书
        name = apposed["name"]
    elif (titled := _TITLED.fullmatch(name)) and not _OFFICE.fullmatch(titled["name"]):
        name = titled["name"]
    elif _INDEFINITE.match(name) or _LIST.search(name) or _HOLDS_PRONOUN.search(name):
        return None

    kind = Kind.NOUN
    if name.startswith("其"):
        kind, name = Kind.DESCRIPTION, name[1:]
        if len(name) < 2:
            return None
    elif _PROPER.fullmatch(name):
        kind = Kind.NAME
    elif _DEMONSTRATIVE.match(name) or "的" in name:
        kind = Kind.DESCRIPTION
    return (kind, name) if 0 < len(name) <= _LONGEST[kind] else None


def may_be_same(first: str, second: str) -> bool:
    """Whether one name may be short for the other, as 小林 and 林老师 are for 林悦."""
    stems = [(found["stem"] if (found := _FAMILIAR.fullmatch(n)) else n) for n in (first, second)]
    return stems[0] in second or stems[1] in first


def _balance(name: str) -> str:
    """Complete a bracket at the name's edge, and cut the name at any other that is alone."""
    for opening, closing in _BRACKETS.items():
        if name.count(opening) > name.count(closing):
            name = name + closing if name.startswith(opening) else name[: name.rindex(opening)]
        elif name.count(opening) < name.count(closing):
            name = opening + name if name.endswith(closing) else name[name.index(closing) + 1 :]
    return name
