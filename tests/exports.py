"""Small projects in other tools' formats."""

import json


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        (folder / name).write_text(text, encoding="utf-8", errors="surrogatepass")
    return folder


def names(data):
    return {slot: [entry.names for entry in entries] for slot, entries in data.lists.items()}


def luis_label(entity, first, last, **more):
    return {"entity": entity, "startPos": first, "endPos": last, **more}


RASA_MARKDOWN = """<!-- ## intent:old
- gone -->
## intent:fly <!-- the main one -->
- fly to [Lima](city)
* fly [home](city:Oslo)

## intent:greet+fly
+ hi fly me out

## synonym:Lima
- the capital

## lookup:city
data/cities.txt

## regex:zip
- [0-9]{5}
"""
RASA_JSON = {
    "rasa_nlu_data": {
        "common_examples": [
            {
                "text": "fly to Lima",
                "intent": "fly",
                "entities": [{"start": 7, "end": 11, "entity": "city", "value": "Lima"}],
            },
            {
                "text": "fly home",
                "intent": "fly",
                "entities": [{"start": 4, "end": 8, "entity": "city", "value": "Oslo"}],
            },
            {"text": "hi fly me out", "intent": "greet+fly"},
        ],
        "entity_synonyms": [{"value": "Lima", "synonyms": ["the capital"]}],
        "lookup_tables": [{"name": "city", "elements": ["Rome"]}],
        "regex_features": [{"name": "zip", "pattern": "[0-9]{5}"}],
    }
}
RASA_CONFIG = """language: de
pipeline:
- name: WhitespaceTokenizer
  intent_tokenization_flag: true
  intent_split_symbol: "{symbol}"
- name: DucklingEntityExtractor
  locale: de_AT
  dimensions: [time, amount-of-money, phone-number, email]
"""
LUIS = {
    "luis_schema_version": "7.0.0",
    "culture": "en-gb",
    "intents": [{"name": "fly"}, {"name": "None"}],
    "entities": [
        {"name": "order", "children": [{"name": "count", "instanceOf": "number"}, {"name": "meal"}]},
        {"name": "day", "features": [{"modelName": "datetimeV2", "isRequired": True}]},
    ],
    "closedLists": [{"name": "city", "subLists": [{"canonicalForm": "New York", "list": ["big apple"]}]}],
    "prebuiltEntities": [{"name": "number"}, {"name": "datetimeV2"}, {"name": "money"}],
    "patterns": [{"pattern": "go to {city}", "intent": "fly"}],
    "utterances": [
        {"text": "🙂 to Lima", "intent": "fly", "entities": [luis_label("city", 6, 9, role="to")]},
        {"text": "the Big Apple today", "intent": "fly", "entities": [luis_label("day", 14, 18)]},
        {
            "text": "2 teas, 1 bun",
            "intent": "fly",
            "entities": [
                luis_label("order", 0, 5, children=[luis_label("count", 0, 0), luis_label("meal", 2, 5)]),
                luis_label("order", 8, 12, children=[luis_label("count", 8, 8), luis_label("meal", 10, 12)]),
            ],
        },
        {"text": "who won in new york", "intent": "None", "entities": []},
    ],
}
CLU = {
    "projectFileVersion": "2023-04-01",
    "stringIndexType": "Utf16CodeUnit",
    "metadata": {"projectKind": "Conversation", "projectName": "trips", "language": "en-us"},
    "assets": {
        "projectKind": "Conversation",
        "intents": [{"category": "fly"}, {"category": "None"}],
        "entities": [
            {"category": "seats", "prebuilts": [{"category": "Quantity.Number"}]},
            {
                "category": "city",
                "list": {
                    "sublists": [{"listKey": "Lima", "synonyms": [{"language": "en-us", "values": ["LIM"]}]}]
                },
            },
        ],
        "utterances": [
            {
                "text": "🙂 two to Lima",
                "intent": "fly",
                "entities": [{"category": "seats", "offset": 3, "length": 3}],
                "dataset": "Train",
            },
            {"text": "who won", "intent": "None", "dataset": "Test"},
        ],
    },
}
ALEXA = {
    "interactionModel": {
        "languageModel": {
            "invocationName": "trips",
            "intents": [
                {
                    "name": "fly",
                    "slots": [
                        {"name": "to", "type": "CITY", "samples": ["make it {to}"]},
                        {"name": "day", "type": "AMAZON.DATE"},
                        {"name": "filmTitle", "type": "AMAZON.Movie"},
                    ],
                    "samples": ["fly to {to} {day}", "show {filmTitle} on the way to {to}"],
                },
                {"name": "AMAZON.StopIntent", "samples": []},
                {"name": "AMAZON.FallbackIntent", "samples": ["who won"]},
            ],
            "types": [
                {
                    "name": "CITY",
                    "values": [{"name": {"value": "Lima", "synonyms": ["LIM"]}}, {"name": {"value": "Rome"}}],
                }
            ],
        }
    }
}
