"""What a title says about its column."""

import re

_CLASS_SUFFIX = r"(?:s|es|n)?(?: (?:id|label|number|no|code))?"
_TARGET = re.compile(
    r"(?:(?:true|known|class|cluster|kmeans|dbscan) )?"
    rf"(?:class|classe|clase|klasse|label|target|cluster|role){_CLASS_SUFFIX}|(?:left|right) cluster"
)
_CATEGORY = re.compile(
    r"(?:\w+ )?(?:class|label|cluster|species|category|group|outcome|diagnosis|survived|type|cultivar|variety"
    r"|groupe|esp[eè]ce|cat[eé]gor[ií][ea]|vari[eé]t[eé]|diagnostic|[eé]tiquette|gruppe|kategorie|typ"
    r"|diagnose|grupo|gruppo|tipo|e?specie|diagn[oó]stico|класс|группа|тип|вид|диагноз|클래스|그룹"
    rf"|군집|품종|종류|유형|진단|类别|类型|品种|クラス|種類|品種){_CLASS_SUFFIX}|type (?:of|de) \w+"
)
_ID = re.compile(
    r"(?:.* )?(?:id|uid|identifier|identifiant|identificador)|id .*"
    r"|(?:cust|customer|user|student|patient|passenger|product|item|order|sample|subject|row)id"
)
_IDENTIFIER = re.compile(
    r"|(?:.* )?(?:no|nr|(?<!of )code)|(?:code|c[oó]digo|codice|num[eé]ro(?! d[ei] )|n[°º])(?: .*)?"
    r"|rownames?|row names?|unnamed 0|index|idx|row|zip|zipcode|postcode|plz|fips|matricule|nummer"
    r"|№|код|номер|순번|연번|학번|.*(?:번호|코드|编号|序号|代码|番号|コード)"
)
_COUNTER = re.compile(r"num|obs|observation|point|sample|subject|case|serial|(?:.* )?number")
_DATE = re.compile(r"(?:.* )?(?:(?<!to )date|datetime|timestamp|datum|fecha)|date .*|날짜|일자")
_UNIT = re.compile(
    r"[(\[].*[)\]]|in \w+|units?|%|°[CF]?|[$€£]|(?:[kcmµμn]?(?:m|g|s|l|L|V|A|W|Hz|Pa|J|N|mol)[²³23]?/?)+"
    r"|min|h|sec|in|ft|lbs?|years?|yrs?|days?|USD|EUR|K|continuous|discrete|numeric"
)


def _match_title(pattern: re.Pattern[str], title: str) -> bool:
    """Match both "CustomerID" and "customer_id" as "customer id"."""
    tokens = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=ID)(?=[A-Z][a-z])|[-_.:#]", " ", title).casefold().split()
    return pattern.fullmatch(" ".join(tokens)) is not None


def is_name_title(title: str) -> bool:
    return title.casefold() in ("name", "names")


def is_target_title(title: str) -> bool:
    """A title such as `class` or `target`, which is no feature whatever its values."""
    return _match_title(_TARGET, title)


def is_class_title(title: str) -> bool:
    """Also a title such as `type` or `outcome`, which can be that of a measurement."""
    return is_target_title(title) or _match_title(_CATEGORY, title)


def is_id_title(title: str) -> bool:
    """A title such as `subject_id`, which is an identifier's even if the values repeat."""
    return _match_title(_ID, title)


def is_identifier_title(title: str) -> bool:
    return is_id_title(title) or _match_title(_IDENTIFIER, title)


def is_counter_title(title: str) -> bool:
    """A title of either row numbers or measurements."""
    return _match_title(_COUNTER, title)


def is_date_title(title: str) -> bool:
    return _match_title(_DATE, title)


def is_year(text: str) -> bool:
    return re.fullmatch(r"(?:1[89]|20)\d\d|2100", text) is not None


def is_unit(text: str) -> bool:
    return len(text) < 30 and _UNIT.fullmatch(text) is not None
