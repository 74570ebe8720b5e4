from pathlib import Path

import pytest

import meant
from meant.parse.replies import read_opening
from meant.text.marks import spoken_words

REPLIES = {
    "en": {
        "yes": "go on then|that works|Uh-huh.|yeah that'd be smashing thanks|you've got it"
        "|no problem|thats fine by me|yes, but make it Thursday"
        "|perfect, thanks, bye|that's right and I need a receipt",
        "no": "nope|that doesn't quite work for me|not really|I'm afraid that's wrong|yeah no"
        "|I don't think so|no, Thursday|no that's it thanks|never mind|I don't want an agent",
        "repeat": "sorry?|what was that|could you say that again please|I didn't quite catch that",
        "wait": "hang on it's on my phone|yes one moment|let me just check",
        "agent": "can I speak to someone|operator|I don't want to talk to a robot",
        "dont_know": "no idea|oh I haven't got one of those|I'm not sure",
        "goodbye": "okay thank you goodbye|that's all thanks",
        None: "can you confirm that|you sure"
        "|is that right|right?|almost|yeah maybe|that's not wrong|good morning|okay what about Friday"
        "|thank you|the right day is Monday|repeat this song"
        "|someone opened my parcel|not Friday",
    },
    "de": {
        "yes": "ja genau|das passt mir gut|stimmt|alles klar",
        "no": "nee|das stimmt so nicht|leider falsch|das ist nicht richtig",
        "repeat": "wie bitte|können Sie das bitte wiederholen",
        "wait": "einen Moment bitte",
        "agent": "ich möchte mit einem Mitarbeiter sprechen",
        "dont_know": "das weiß ich leider nicht",
        "goodbye": "danke, tschüss",
        None: "ist das richtig|fast|stimmt das?|guten Morgen|nicht Freitag",
    },
    "fr": {
        "yes": "oui c'est ça|ça me va|tout à fait|d'accord",
        "no": "non merci|ce n'est pas correct|pas du tout|ça ne me convient pas",
        "repeat": "pardon ?|pouvez-vous répéter",
        "wait": "un instant s'il vous plaît",
        "agent": "je voudrais parler à un conseiller",
        "dont_know": "je ne sais pas",
        "goodbye": "merci, au revoir",
        None: "est-ce que c'est bon|presque|pas vendredi|bonjour",
    },
    "es": {
        "yes": "sí, eso es|si|me parece bien|vale",
        "no": "no|no es correcto|creo que no|está mal",
        "repeat": "¿puede repetir?|no le he entendido",
        "wait": "un momento por favor",
        "agent": "quiero hablar con una persona",
        "dont_know": "no lo sé",
        "goodbye": "gracias, adiós",
        None: "¿es correcto?|casi|si hay mesa|no quiero el viernes",
    },
    "zh": {
        "yes": "对|是的没错|好的谢谢|可以|没问题",
        "no": "不对|不是|不可以|错了",
        "repeat": "请再说一遍|我没听清",
        "wait": "稍等一下",
        "agent": "转人工",
        "dont_know": "我不知道",
        "goodbye": "谢谢再见",
        None: "对吗|差不多|是周五|你好",
    },
}


@pytest.mark.parametrize("language", REPLIES)
def test_replies_are_read_in_each_language(language):
    wanted = {text: reply for reply, texts in REPLIES[language].items() for text in texts.split("|")}
    assert {text: read_opening(language, text, spoken_words(text)).reply(True) for text in wanted} == wanted


def test_a_released_model_gives_replies_and_keeps_its_intent():
    parser, asked = meant.load(Path(__file__).parents[1] / "released/format-1/model"), {"yes_no": True}
    assert [parser.parse("yes", expect=expect).reply for expect in (None, asked)] == [None, "yes"]
    assert parser.parse("say that again").to_dict()["reply"] == "repeat"
    result = parser.parse("yes, but play jazz", expect=asked)
    assert (result.reply, result.intent) == ("yes", "music")
    assert parser.parse(hypotheses=["yes", "no"], expect=asked).reply is None
    assert [parser.parse(hypotheses=[one, "oak"], expect=asked).reply for one in ("yes", "ok")] == [
        "yes",
        None,
    ]
    assert parser.parse(hypotheses=["no", "yes"], expect=asked).reply == "no"
