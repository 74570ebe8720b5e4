import re

from playwright.sync_api import expect
from results import MARKUP, comparison_of, labelled, result

from meant.evaluation.decisions import judge
from meant.evaluation.evaluate import summarise
from meant.evaluation.report import render_comparison, render_report
from meant.evaluation.report.charts import error_by_share
from meant.reasons import Reason

DATA = ["test.csv"]
CONTROLS = "\x1b[31m\x07\x9b\u202e\u200f"


def typed(*pairs):
    return summarise([(example, [found]) for example, found in pairs], [])


def test_confusions_among_150_intents_are_ranked_and_lead_to_their_sentences(page):
    def intent(i):
        return f"播放_a_rather_long_name_of_an_intent_{i % 150}"

    rows = [(labelled(f"say {i}", intent(i)), [result(f"say {i}", intent(i + 1))]) for i in range(150)]
    rows.append((labelled("lights off", intent(7)), 4 * [result("likes off", intent(90))]))
    rows.append((labelled("louder", intent(8)), 3 * [result("louder", intent(140))]))
    page.emulate_media(color_scheme="dark")
    page.set_content(render_report(summarise(rows[:9], rows), "model", DATA))

    ranked = page.locator("#heard-confusions summary")
    expect(ranked.nth(0)).to_contain_text(f"4 of 5: {intent(7)} taken for {intent(90)}")
    expect(ranked.nth(1)).to_contain_text(f"3 of 4: {intent(8)} taken for {intent(140)}")
    sentences = page.locator("#heard-confusion-1")
    expect(sentences).to_be_hidden()
    page.locator("#first").get_by_role("link", name=intent(90)).click()
    expect(sentences).to_be_in_viewport()
    expect(sentences.locator(".pair").first).to_have_text("lightslikes")
    expect(sentences).to_contain_text("What was said stands above")
    expect(sentences.locator("tbody tr")).to_contain_text(["4 recordings"])
    expect(page.locator("#heard-matrix .matrix").first.locator('[href="#heard-confusion-1"]')).to_have_text(
        "4"
    )

    assert page.locator("#heard-intents tbody tr").count() == 150
    expect(page.locator("#heard-intents tbody tr").first).to_contain_text(intent(7))
    assert page.locator("#heard-matrix details .matrix tbody tr").count() == 150
    assert page.get_by_role("img").count() == 3
    head = page.locator(".matrix thead span").first
    assert head.evaluate("e => [getComputedStyle(e).rotate, getComputedStyle(e).transform]") == ["none"] * 2
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 22, 28)")


def test_rejected_sentences_and_wrong_values_are_listed(page):
    evaluation = typed(
        (labelled("play it", "music"), result("play it", "music", "reject", 0.2)),
        (labelled("[this](drug=escitalopram)", "refill"), result("[this](drug=citalopram)", "refill")),
        (labelled("nice weather", None), result("nice weather", "music", "confirm")),
    )
    page.set_content(render_report(evaluation, "model", DATA))
    expect(page.locator("#text-rejected")).to_contain_text("play it")
    expect(page.locator("#text-values td")).to_contain_text(["this", '→ "escitalopram"', '→ "citalopram"'])
    expect(page.locator("#text-outside")).to_contain_text("nice weather")
    expect(page.locator("#first li").first).to_have_text("Accepted and wrong: 1")


def test_rightly_rejected_rows_are_not_drawn_as_errors():
    verdicts = 10 * [
        judge(labelled("play", "music"), result("play", "music")),
        judge(labelled("hm", None), result("hm", "music", "reject", 0.1)),
    ]
    assert error_by_share(verdicts)[-1] == (50, 0, 10)


def test_users_text_stays_text_in_both_reports(page):
    odd = MARKUP + CONTROLS
    example = labelled(f"{odd.replace('[', '')} [a](<b>{CONTROLS}=<i>)", odd, file=odd, line=1)
    wrong = result(f"{odd.replace('[', '')} [a](<b>{CONTROLS}=<u>)", f"{odd}2")
    comparison = comparison_of((example, [result(example.text, odd, "confirm")], [wrong]))
    reports = {
        "Evaluation of <img": render_report(
            summarise([(example, [wrong])], [(example, [wrong])]), odd, [odd]
        ),
        "Newly accepted and wrong": render_comparison(comparison, odd, odd, [odd]),
    }
    for title, report in reports.items():
        assert not re.search("[\x1b\x07\x9b\u202e\u200f]", report)
        page.set_content(report)
        expect(page.locator("body")).to_contain_text(title)
        expect(page.locator(".sentences").first).to_contain_text(
            f"{MARKUP}\\x1b31m\\x07\\x9b\\u202e\\u200f a"
        )
        assert page.locator("img, i, u").count() == 0


def test_a_report_names_its_data_and_what_kept_right_answers_from_accept(page):
    unsure = {"decision": "confirm", "reasons": (Reason("unsure_intent"),)}
    evaluation = typed(
        (labelled("play it", "music"), result("play it", "music", **unsure)),
        (labelled("wake me", "alarm"), result("wake me", "music", **unsure)),
        (labelled("nice weather", None), result("nice weather", "music")),
    )
    page.set_content(render_report(evaluation, "model", DATA))
    expect(page.locator("header")).to_contain_text(re.compile(r"of model\s+On test\.csv, \d+ \w+ 20\d\d"))
    expect(page.locator("#scores tbody tr")).to_contain_text([re.compile("Answers.*3", re.S), "In scope"])
    page.get_by_text("1 right answer: The intent is unsure. It rightly stopped 1 other.").click()
    expect(page.locator("#text-reasons tbody tr")).to_contain_text(["play it"])
    expect(page.locator("#text-accepted .badge")).to_have_css("background-color", "rgb(179, 38, 30)")


def test_a_confusion_counts_its_sentences_and_says_what_is_to_blame(page):
    clear, hard = labelled("lights off", "lights"), labelled("kill it", "lights")
    text = [(clear, [result("lights off", "lights")]), (hard, [result("kill it", "music")])]
    heard = [(clear, 9 * [result("likes off", "music")]), (hard, 5 * [result("kill it", "music")])]
    page.set_content(render_report(summarise(text, heard), "model", DATA))
    for part in ("14 of 14", "2 sentences", "recogniser is to blame for 9", "examples are to blame for 5"):
        expect(page.locator("#heard-confusions summary")).to_contain_text(part)


def test_each_claim_of_a_comparison_leads_to_its_sentences(page):
    example = labelled("play [jazz](genre) in the [hall](room)", "music")
    right = "play [jazz](genre) in the [hall](room)"
    rows = 12 * [(example, [result(right, "music")], [result(right, "music", "confirm")])]
    old, new = "play jazz in the [hall](room)", "play [jazz](genre) in the hall"
    rows.append((example, [result(old, "music", "confirm")], [result(new, "music")]))
    page.set_content(render_comparison(comparison_of(*rows), "v1", "v2", DATA))
    expect(page.locator("#advice")).to_contain_text("“Served” (92.3% to 0.0%)")
    assert "_" not in page.locator("#advice").inner_text()
    page.locator("#advice").get_by_role("link", name="Right, but no longer accepted").click()
    expect(page.locator("#text-no_longer_accepted")).to_be_in_viewport()
    cells = page.locator("#text-newly_accepted_wrong td")
    expect(cells).to_contain_text(["play", "genre = jazz room = hall", "Missed: genre", "Missed: room"])


def test_no_word_is_broken_on_a_tablet(page):
    example = labelled("cancel my appointment", "cancel_appointment")
    page.set_content(render_report(typed((example, result(example.text, "book_appointment"))), "m", DATA))
    for width in (740, 940, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert set(page.locator("td bdi").evaluate_all("all => all.map(e => e.getClientRects().length)")) == {
            1
        }
        assert page.evaluate("document.documentElement.scrollWidth") <= width
