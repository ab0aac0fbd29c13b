"""Drives the page of `report -o` in headless Chromium."""

import json
import os
import shutil
import subprocess

import onnx
import pytest
from playwright.sync_api import expect, sync_playwright
from report_models import chain, parse, resnet18

# Its result has the input's height only if that is a multiple of 4.
ROUND_TRIP = """
    g (float[batch, 2, height] x, float[2, 2, 4] w) => (y) {
        small = Conv<strides = [4]>(x, w)  large = ConvTranspose<strides = [4]>(small, w)
        [join] y = Concat<axis = 1>(x, large) }"""


@pytest.fixture(scope="module")
def browser():
    names = [os.environ["CHROMIUM"]] if "CHROMIUM" in os.environ else ["chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.fail("Chromium was not found: run scripts/test, or set CHROMIUM", pytrace=False)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def open_page(browser, program, tmp_path):
    """Opens the page of a model. The test fails on any error or message in it, and on any request but its own."""
    page, surprises = browser.new_page(offline=True), []
    file = tmp_path / "page.html"
    page.on("pageerror", surprises.append)
    page.on("console", surprises.append)
    page.on("dialog", surprises.append)
    page.on("request", lambda request: request.url == file.as_uri() or surprises.append(request.url))

    def open_for(model, *options, status=0):
        onnx.save(model, tmp_path / "model.onnx")
        process = subprocess.run([program, "report", "model.onnx", "-o", file, *options], cwd=tmp_path, check=False)
        assert process.returncode == status
        page.goto(file.as_uri())
        page.surprises = surprises
        return page

    yield open_for
    page.close()
    assert not surprises


def field(page, name):
    return page.get_by_label(name, exact=True)


def figure(page, name):
    return int(page.locator(f"#{name}").get_attribute("title").replace(",", ""))


def column(page, number):
    return page.locator(f"#rows .row > :nth-child({number})")


def test_fields_recompute_what_the_program_counts(open_page, program, tmp_path):
    page = open_page(resnet18())
    expect(page.locator("#multiplies")).to_have_text("1.81 G")
    curves = set()
    for sizes in ({"batch": 3, "height": 333, "width": 97}, {"batch": 7, "height": 1, "width": 2}):
        for name, size in sizes.items():
            field(page, name).fill(str(size))
        options = [f"--dim={name}={size}" for name, size in sizes.items()]
        costs = json.loads(subprocess.check_output([program, "report", tmp_path / "model.onnx", "--json", *options]))
        assert figure(page, "peak") == costs["peak"]["bytes"]
        assert figure(page, "multiplies") == costs["multiply_accumulates"]["count"]
        expect(page.locator("#show-peak")).to_contain_text(costs["peak"]["candidates"][0]["node"])
        expect(column(page, 4).first).to_have_text("[{batch}, 3, {height}, {width}]".format(**sizes))
        curves.add(page.locator("#area").get_attribute("d"))
    assert len(curves) == 2


def test_a_row_tells_all_about_its_tensor(open_page):
    page = open_page(parse(ROUND_TRIP), "--dim", "height=40")
    expect(field(page, "height")).to_have_value("40")
    page.get_by_label("Search tensors").fill("small")
    expect(page.locator("#rows [role=cell]")).to_have_text(
        ["small", "Conv", "float[batch, 2, height//4]", "[1, 2, 10]", "80 B", "axis 0", "Conv #0 (output 'small')"]
    )
    page.locator("#rows .row").click()
    expect(page.locator("#detail")).to_contain_text("axis 0: from axis 0 of the input 'x'")


def test_a_broken_requirement_shows_in_place_of_the_figures(open_page):
    page = open_page(parse(ROUND_TRIP))
    expect(page.get_by_role("alert")).to_be_hidden()
    field(page, "height").fill("30")
    expect(page.get_by_role("alert")).to_have_text("The model does not run: Concat 'join' requires height % 4 == 0.")
    expect(page.locator("#requirements .broken")).to_have_text("height % 4 == 0")
    expect(page.locator("#peak")).to_have_text("\u2013")
    field(page, "height").fill("")
    expect(page.get_by_role("alert")).to_have_text("height must be a whole number.")
    field(page, "height").fill("32")
    expect(page.get_by_role("alert")).to_be_hidden()
    assert figure(page, "peak") == 4 * 8 * 32


def test_search_and_the_plot_narrow_the_table(open_page):
    page = open_page(resnet18())
    page.get_by_label("Search tensors").fill("ADD 512")
    expect(column(page, 1)).to_have_text(["add7.out", "add8.out"])
    page.get_by_label("Search tensors").fill("")
    page.locator("#show-peak").click()
    expect(column(page, 1)).to_have_text(["conv1.out", "batchnormalization1.out"])
    page.locator("#curve").click(position={"x": 1, "y": 50})
    page.get_by_label("Largest first").check()
    expect(column(page, 1)).to_have_text(["conv1.out", "image"])
    page.locator("#show-all").click()
    expect(page.locator("#shown")).to_have_text("70")


def test_a_broken_model_shows_its_diagnostics_and_no_costs(open_page):
    page = open_page(parse("g (float[2, 3] x) => (y) { y = MatMul(x, x) }"), status=1)
    expect(page.locator("#verdict")).to_have_text("broken")
    expect(page.locator("#findings")).to_contain_text("the inner sizes must agree")
    expect(page.locator("#costs")).to_be_hidden()


def test_a_size_stays_fixed_where_a_formula_would_tell_less(open_page):
    model = parse('g (float[n, m] x) => (y) <float[2] by = {1, 0.7123}> { y = Resize(x, "", by) }')
    page = open_page(model, "--dim", "m=10")
    expect(page.locator("#fields")).to_contain_text("m is fixed at 10")
    field(page, "n").fill("2")
    assert figure(page, "peak") == 4 * 2 * (10 + 7)


def test_names_from_the_model_stay_text(open_page):
    name = '</script><!--<img src=x onerror="alert(1)">'
    model = parse("g (float[constructor, __proto__] x) => (z) { y = Relu(x)  z = Odd(y) }")
    relu, odd = model.graph.node
    relu.name = odd.op_type = relu.output[0] = odd.input[0] = name
    page = open_page(model)
    page.get_by_label("Search tensors").fill("relu")
    assert column(page, 1).get_attribute("title") == name
    for place in ("#show-peak", "#left-out", "#findings"):
        expect(page.locator(place)).to_contain_text(name)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    field(page, "__proto__").fill("5")
    assert figure(page, "peak") == 2 * 4 * 5


def test_the_policy_refuses_any_other_script(open_page):
    page = open_page(chain(1))
    page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
    assert page.evaluate("window.ran") is None
    assert "Content Security Policy" in page.surprises.pop().text


def test_twenty_thousand_rows_put_only_a_screenful_in_the_document(open_page):
    page = open_page(chain(20_000))
    expect(page.locator("#shown")).to_have_text("20,001")
    page.locator("#scroller").evaluate("scroller => scroller.scrollTop = scroller.scrollHeight")
    expect(column(page, 1).last).to_have_text("t20000")
    field(page, "n").fill("1000")
    expect(column(page, 4).last).to_have_text("[1000, 4]")
    assert page.locator("*").count() < 400
    assert page.locator("#area").get_attribute("d").count("H") == 1000
    page.get_by_label("Search tensors").fill("t12345")
    expect(column(page, 1)).to_have_text(["t12345"])
