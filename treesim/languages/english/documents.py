"""How English documents show their structure."""

from treesim.languages.documents import DocumentWording


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DOCUMENT_WORDING = DocumentWording(
    openers=_words(
        """a after all also although an and any as at because before both but by during each either every except for
        from he her here his how however i if in it its many most my neither no none nothing now of on once only
        otherwise our please she since some such that the their then there these they this those to under unless until
        upon we what when where which while who why with you your"""
    ),
    titles=_words(
        """mr mrs ms mx dr prof gen col lt sgt capt cpt cmdr cdr adm maj brig cpl pvt sen rep gov pres rev fr hon insp
        det supt atty amb messrs mme mlle mt vs v cf viz e.g i.e"""
    ),
    before_numbers=_words("no nos para paras cl sect eq eqn ref tel ext ca est max min reg sch p"),
    lettered=_words(
        """plan option exhibit schedule annex appendix attachment section article clause part class type grade group
        category vitamin hepatitis figure table model series form phase tier level zone block building room gate
        point"""
    ),
    clause_words=_words("section subsection article clause subclause paragraph subparagraph chapter part step item §"),
    amount_words=_words("hundred thousand million billion trillion percent per times"),
    minor_words=_words("a an and as at by for from in into of on or the to under upon with without"),
    conjunctions=_words("and or"),
    ordinal_suffixes=_words("st nd rd th"),
    page_number=r"(?:page |p\. ?)?\d+(?: ?(?:of|/) ?\d+)?",
    binding_words=_words(
        """shall must may will cannot should agree agrees undertake undertakes warrant warrants waive waives liable
        liability responsible entitled required obliged obligation obligations prohibited forbidden allowed permitted"""
    ),
    negating_prefixes=_words("non non- un in im il ir dis"),
    before_definition=r"(?:shall )?(?:means?|refers? to|denotes?|ha(?:s|ve) the meanings?|(?:is|are) defined)\b",
    before_term=r"(?:called|referred to as|known as|hereinafter|hereafter)(?: the| an?)?",
    further_reference=r",? (?:and|or|and/or|to|through) |, | ?[-–—] ?",
    of_another_document=r" of (?!th(?:is|ese)\b|the (?:Agreement|Contract|Lease|Terms|Policy)\b)",
)
