"""An instructor grades, marks in Formgrader and exports. No learner's script runs on the way."""

from tests.course.toy import NAME
from tests.grading.classes import Class, work

SCRIPT = (
    "Squares are never negative. </pre><script>window.ran = 1</script>\n\n"
    "<img src=x onerror='window.ran = 1'> $<img src=x onerror='window.ran = 1'>$"
)


def test_a_mark_given_in_formgrader_reaches_the_export(start_lab, tmp_path):
    toy = Class(tmp_path)
    student = "José <img src=x onerror='window.ran = 1'>"
    answers = work(f"raise ValueError({SCRIPT!r})", prose=SCRIPT)
    toy.grade({f"{student}/work.ipynb": answers}, confined=False, jobs=1)
    assert toy.export()[student]["score"] == ""

    lab = start_lab(toy.course)
    page = lab.page
    # Formgrader asks another host for MathJax, and works without it.
    page.route(lambda url: not url.startswith((lab.url, "file:")), lambda route: route.abort())
    lab.visit("api/status")  # Signs in, which Formgrader's own pages do not.
    page.goto(f"{lab.url}formgrader/gradebook/{NAME}/{NAME}")
    page.get_by_role("link", name="Submission #1").click()
    page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments.loaded")
    for field, text in [("#why_written", "1.5"), ("#why_written-comment", "Add an example.")]:
        with page.expect_response(lambda reply: reply.request.method == "PUT") as saved:
            page.fill(field, text)
            page.locator(field).blur()
        assert saved.value.ok
    assert "<script>window.ran" in page.locator(".text_cell").last.inner_text()
    assert page.evaluate("window.ran") is None

    row = toy.export()[student]
    assert (row["auto_score"], row["manual_score"], row["score"]) == ("1", "1.5", "2.5")
    page.goto((toy.course / "autograded" / f"{NAME}-report.html").as_uri())
    assert page.evaluate("window.ran") is None
    page.get_by_role("link", name=student).click()
    page.get_by_text("Add an example.").wait_for()
    assert page.evaluate("window.ran") is None
