import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import meant
from meant.data.hypotheses import vote_weights
from meant.data.request import Request

ON, OFF = "lights on", "lights off"


def alternatives(*confidences, key="transcript"):
    return [{key: text, "confidence": one} for text, one in zip([OFF, ON], confidences, strict=False)]


def segment(text, avg_logprob=-0.3, no_speech_prob=0.02):
    return {"id": 0, "text": text, "avg_logprob": avg_logprob, "no_speech_prob": no_speech_prob}


def aws(*texts, **more):
    return {"Alternatives": [{"Transcript": text, "Items": []} for text in texts], "IsPartial": False, **more}


def votes(**request):
    guesses = Request.read(request).guesses
    return {one.text: round(weight, 2) for one, weight in zip(guesses, vote_weights(guesses), strict=True)}


def deepgram(text, final=True, channel=0):
    found = {"alternatives": [{"transcript": text, "confidence": 0.9}]}
    return {"type": "Results", "is_final": final, "channel_index": [channel, 2], "channel": found}


def google(text, **more):
    return {"alternatives": [{"transcript": text}], **more}


def diarized(*tags):
    words = [{"word": word, "speakerTag": tag} for word, tag in zip(OFF.split(), tags, strict=True)]
    return {"alternatives": [{"words": words}]}


def aws_job(*texts):
    def items(text):
        words = [{"type": "pronunciation", "alternatives": [{"content": word}]} for word in text.split()]
        return [*words, {"type": "punctuation", "alternatives": [{"content": "."}]}]

    channels = [{"channel_label": f"ch_{i}", "items": items(text)} for i, text in enumerate(texts)]
    return {
        "results": {
            "transcripts": [{"transcript": " ".join(texts)}],
            "channel_labels": {"channels": channels},
        }
    }


def azure(*pairs, **more):
    return {
        "RecognitionStatus": "Success",
        "NBest": [{"Lexical": t, "Confidence": c} for t, c in pairs],
        **more,
    }


N_BEST = [
    {"Confidence": 0.9, "Lexical": OFF, "Display": "Lights off."},
    {"Confidence": 0.8, "Lexical": ON, "Display": "Lights on."},
]


@pytest.mark.parametrize(
    "reply",
    [
        {"alternatives": alternatives(214.4, 210.0, key="text")},
        {"alternatives": alternatives(0.9, -3.5, key="text")},
        {"type": "Results", "is_final": True, "channel": {"alternatives": alternatives(0.9, 0.1)}},
        {"metadata": {}, "results": {"channels": [{"alternatives": alternatives(0.9, 0.1)}] * 2}},
        {"results": [{"alternatives": [*alternatives(0.9), {"transcript": ON}], "languageCode": "en-us"}]},
        {"alternatives": alternatives(0.9, 0.0), "is_final": True, "stability": 0.0},
        {"RecognitionStatus": "Success", "Offset": 0, "NBest": N_BEST},
        {"type": "final_transcript", "alternatives": alternatives(0.9, 0.1, key="text")},
    ],
)
def test_scores_are_read_on_their_own_scale(reply):
    assert votes(asr=reply) == votes(asr=json.dumps(reply)) == {OFF: 0.9, ON: 0.1}
    assert Request.read({"asr": reply}).doubts == ()


@pytest.mark.parametrize(
    "reply",
    [
        aws(OFF, ON),
        {"Transcript": {"Results": [aws(OFF, ON)]}},
        {"TranscriptEvent": {"Transcript": {"Results": [aws(OFF, ON, ChannelId="ch_0")]}}},
        {"results": [{"alternatives": alternatives(0, 0)}]},
    ],
)
def test_alternatives_without_scores_go_by_rank(reply):
    assert votes(asr=reply) == votes(hypotheses=[OFF, ON]) == {OFF: 0.67, ON: 0.33}


@pytest.mark.parametrize(
    "reply",
    [
        {"text": OFF, "result": [{"conf": 1.0, "word": "lights"}, {"conf": 0.8, "word": "off"}]},
        {"type": "TurnInfo", "event": "EndOfTurn", "transcript": OFF},
        {"RecognitionStatus": "Success", "DisplayText": OFF, "Offset": 100},
        {
            "combinedPhrases": [{"text": OFF}],
            "phrases": [{"text": t, "confidence": 0.9} for t in OFF.split()],
        },
        {"jobName": "a", "results": {"transcripts": [{"transcript": OFF}], "items": []}},
        {"text": OFF, "segments": [segment("lights"), segment(" off")], "language": "en"},
        [segment(" lights"), segment(" off")],
        ['{"text": "lights"}', '{"text": ""}', '{"text": "off"}'],
        {"text": OFF, "usage": {"type": "duration", "seconds": 2}},
        {"text": OFF, "segments": [segment(OFF, avg_logprob=-0.25, no_speech_prob=0.62)]},
        {"results": [diarized(1, 1)]},
        {"results": [google(OFF), diarized(1, 1)]},
        [
            {"type": "SpeechStarted", "channel": [0, 1]},
            deepgram(OFF),
            {"type": "UtteranceEnd", "channel": [0, 1]},
        ],
        [{"type": kind, "alternatives": [{"text": OFF}]} for kind in ("final_transcript", "end_of_speech")],
        [deepgram("", channel=0), deepgram(OFF, channel=1)],
        aws_job(OFF, ""),
        aws_job(OFF, OFF),
        # A later reply takes the place of an interim one.
        [deepgram("light", final=False), deepgram("lights"), deepgram("of", final=False), deepgram("off")],
        [
            {"results": [google("light", stability=0.9), google("of", stability=0.1)]},
            google(OFF, isFinal=True),
        ],
        [aws("lights", IsPartial=True), aws(OFF)],
        [{"Text": "lights", "Offset": 0, "Duration": 10}, azure((OFF, 0.9))],
        [{"partial": "lights"}] * 200 + [{"text": OFF}, {"partial": ""}],
        [
            {"type": "TurnInfo", "event": event, "transcript": OFF}
            for event in ("EagerEndOfTurn", "EndOfTurn")
        ],
    ],
)
def test_replies_with_one_transcript(reply):
    assert (votes(asr=reply), Request.read({"asr": reply}).doubts) == ({OFF: 1}, ())


@pytest.mark.parametrize("confidences", [(0.97, 0.85, 0.85, 0.85, 0.85), (0.45, 0.92), (0.7, 0.9, 0.9)])
@pytest.mark.parametrize("key", ["NBest", "alternatives"])
def test_the_first_alternative_is_the_answer_whatever_its_confidence(confidences, key):
    name = "Lexical" if key == "NBest" else "transcript"
    reply = {key: [{name: f"at {hour}", "Confidence": one} for hour, one in enumerate(confidences, 7)]}
    request = Request.read({"asr": reply})
    assert (request.guesses[0].text, votes(asr=reply)["at 7"] > 0.5) == ("at 7", True)
    assert [doubt.code for doubt in request.doubts] == ["misheard"] * (confidences[0] < 0.5)


def test_results_that_follow_one_another_are_joined():
    second = [{"transcript": " in the hall", "confidence": 0.8}, {"transcript": " in the hole"}]
    reply = {
        "results": [{"alternatives": alternatives(0.9)}, {"alternatives": [{}]}, {"alternatives": second}]
    }
    assert votes(asr=reply) == {"lights off in the hall": 0.8, "lights off in the hole": 0.2}
    assert len(Request.read({"asr": [aws(*"abcdefgh")] * 100}).guesses) == 100


@pytest.mark.parametrize(
    "request_",
    [
        {"hypotheses": []},
        {"asr": []},
        {"asr": azure(("", 0), (OFF, 0.86))},
        {"asr": [{"Text": OFF, "Offset": 0}, {"RecognitionStatus": "NoMatch"}]},
        {"asr": {"text": ""}},
        {"asr": {"alternatives": [{"text": "", "confidence": 1.0}]}},
        {"asr": {"channel": {"alternatives": [{"transcript": "", "confidence": 0.0}]}}},
        {"asr": {"results": {"channels": []}}},
        {"asr": {"totalBilledTime": "2s", "requestId": "7"}},
        {"asr": {"results": [{"resultEndTime": "2s", "languageCode": "en-us"}]}},
        {"asr": {"RecognitionStatus": "InitialSilenceTimeout"}},
        {"asr": {"Transcript": {"Results": []}}},
        {"asr": {"text": OFF, "segments": [segment(OFF, -1.2, no_speech_prob=0.9)]}},
    ],
)
def test_silence_is_one_empty_hypothesis(request_):
    assert votes(**request_) == {"": 1}


@pytest.mark.parametrize(
    ("request_", "code"),
    [
        ({"asr": {"partial": OFF}}, "interim"),
        ({"asr": {"is_final": False, "channel": {"alternatives": alternatives(0.9)}}}, "interim"),
        ({"asr": {"type": "TurnInfo", "event": "Update", "transcript": OFF}}, "interim"),
        ({"asr": {"results": [{"alternatives": [{"transcript": OFF}], "stability": 0.9}]}}, "interim"),
        ({"asr": {"Text": OFF, "Offset": 0, "Duration": 10}}, "interim"),
        ({"asr": {"results": [google(OFF, final=False)]}}, "interim"),
        ({"asr": aws(OFF, IsPartial=True)}, "interim"),
        ({"asr": {"type": "interim_transcript", "alternatives": [{"text": OFF}]}}, "interim"),
        ({"asr": {"channel": {"alternatives": alternatives(0.3)}}}, "misheard"),
        ({"hypotheses": alternatives(0.2, 0.1, key="text")}, "misheard"),
        ({"asr": {"text": OFF, "segments": [segment(OFF, avg_logprob=-1.4)]}}, "misheard"),
        ({"asr": {"segments": [segment(OFF), segment(" Bye.", -1.2, no_speech_prob=0.8)]}}, "misheard"),
        ({"asr": {"segments": [segment(OFF) | {"compression_ratio": 3.1}]}}, "misheard"),
        ({"asr": {"results": [google(OFF), diarized(1, 2)]}}, "misheard"),
        ({"asr": [deepgram("lights"), deepgram("of", final=False), deepgram("off", final=False)]}, "interim"),
    ],
)
def test_the_recognisers_own_doubts_are_kept(request_, code):
    request = Request.read(request_)
    assert (request.guesses[0].text, [doubt.code for doubt in request.doubts]) == (OFF, [code])


@pytest.mark.parametrize("key", ["score", "confidence"])
def test_probabilities_are_weighed_as_they_are(key):
    guesses = [{"text": text, key: one} for text, one in [(ON, 0.03), (OFF, 0.95), ("light on", 0.02)]]
    assert list(votes(hypotheses=guesses).items()) == [(OFF, 0.95), (ON, 0.03), ("light on", 0.02)]


def test_zero_is_a_log_score_or_a_confidence_that_was_not_set():
    assert votes(hypotheses=[{"text": OFF, "score": 0}, {"text": ON, "score": -4.4}]) == {OFF: 0.9, ON: 0.1}
    assert votes(hypotheses=alternatives(0, 0, key="text")) == votes(hypotheses=[OFF, ON])


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        *(
            ({"asr": reply}, "Vosk.*Deepgram.*Google.*Azure.*AWS Transcribe.*Whisper")
            for reply in [
                *(OFF, 7, {"words": [OFF]}, {"results": [{"a": 1}]}, [{"text": OFF, "score": -1}]),
                {"type": "transcript", "is_final": False, "text": OFF},
                {"alternatives": [{"text": OFF}], "stable": False},
                {"message_type": "PartialTranscript", "text": OFF},
            ]
        ),
        *(
            ({"asr": reply}, "2 audio channels")
            for reply in [
                {"Results": [aws(OFF, ChannelId="ch_0"), aws(ON, ChannelId="ch_1")]},
                [deepgram(OFF, channel=0), deepgram(ON, channel=1)],
                [{"results": [google(OFF, channelTag=1)]}, google(ON, channelTag=2)],
                [azure((OFF, 0.9), Channel=0), azure((ON, 0.9), Channel=1)],
                aws_job(OFF, ON),
            ]
        ),
        (
            {"asr": {"results": [{"alternatives": [{"content": OFF}]}]}},
            r"\[0\].transcript: this key is missing",
        ),
        ({"asr": [{}] * 1001}, "asr: has 1,001 replies"),
        ({"asr": [aws(*OFF * 2)] * 100}, "limit of 1,000 alternatives"),
        ({"asr": '{"text": '}, "asr: not valid JSON"),
        ({"asr": {"text": 7}}, "asr.text: .*string"),
        ({"asr": {"text": "a" * 2001}}, "asr: .*past the limit"),
        ({"asr": {"alternatives": {"text": OFF}}}, "asr.alternatives: should be a list"),
        (
            {"asr": {"NBest": [{"Lexical": OFF, "Confidence": 90}]}},
            r"NBest\[0\].Confidence: .*less than",
        ),
        ({"asr": {"alternatives": alternatives(float("nan"), key="text")}}, "finite number"),
        ({"asr": {"RecognitionStatus": "Error"}}, "status 'Error'"),
        ({"asr": {"error": {"code": 3, "message": "bad rate"}}}, "bad rate"),
        ({"asr": {"text": OFF}, "text": OFF}, "only one of them"),
        ({"hypotheses": alternatives(1.5, key="text")}, "confidence: .*less than or equal to 1"),
        ({"hypotheses": [{"text": OFF, "score": -1, "confidence": 0.5}]}, "and not both"),
        ({"hypotheses": [*alternatives(0.9, key="text"), ON]}, "every hypothesis a confidence, or none"),
    ],
)
def test_what_cannot_be_read_is_named(request_, message):
    with pytest.raises(meant.MeantError, match=message):
        Request.read(request_)


KEYS = (
    "text alternatives transcript confidence results channels channel segments NBest Lexical type phrases "
    "combinedPhrases error code RecognitionStatus channelTag partial avg_logprob stability"
)
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from([OFF, "", "{", "TurnInfo"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=3)
    ),
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(ANY_JSON)
def test_any_json_gives_votes_or_a_message(reply):
    with suppress(meant.MeantError):
        assert vote_weights(Request.read({"asr": reply}).guesses).sum() == pytest.approx(1)
