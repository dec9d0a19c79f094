// Reports as headless Chromium renders them. It must be on the path.
#include <unistd.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/report_test_base.h"

namespace hlocheck {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::Each;
using ::testing::HasSubstr;

// Goes before the page, so that it hears of the page's errors.
constexpr char kPrelude[] = R"js(<script>
  const errors = [];
  addEventListener('error', (event) => errors.push(event.message));
  addEventListener('securitypolicyviolation', (e) => errors.push(e.blockedURI));
  const all = (query) => [...document.querySelectorAll(query)];
  const shown = (query) => all(query).filter((each) => each.checkVisibility());
  const texts = (query) => shown(query).map((each) => each.textContent.trim());
  const style = (query) => getComputedStyle(all(query)[0]);
  const answer = (probe) => addEventListener('load', () => {
    const text = JSON.stringify({
      errors,
      overflows: document.documentElement.scrollWidth > innerWidth,
      deadLinks: all('a').filter((a) => !document.querySelector(a.hash)).length,
      ...probe(),
    });
    document.documentElement.textContent =
        `@${btoa(String.fromCharCode(...new TextEncoder().encode(text)))}@`;
  });
</script>)js";

class BrowserTest : public ReportTestBase {
 protected:
  // Loads r.html, and gives what the body of a JavaScript function returns.
  json Probe(std::string_view body, std::string_view flags = "") const {
    std::string page = Read("r.html");
    page.insert(
        page.find("<title>"),
        absl::StrCat(kPrelude, "<script>answer(() => {", body, "})</script>"));
    Write("probe.html", page);
    // Chromium's sockets need a short path.
    const Ran ran = Shell(absl::StrCat(
        "HOME=$PWD TMPDIR=/tmp chromium --headless --disable-gpu "
        "--disable-quic "
        "--no-first-run --disable-background-networking --disable-sync "
        "--disable-component-update --user-data-dir=profile "
        "--window-size=1280,900 ",
        geteuid() == 0 ? "--no-sandbox " : "", flags,
        " --dump-dom \"file://$PWD/probe.html\""));
    const size_t start = ran.out.find('@') + 1;
    std::string text;
    EXPECT_TRUE(ran.status == 0 &&
                absl::Base64Unescape(
                    ran.out.substr(start, ran.out.rfind('@') - start), &text))
        << ran.err;
    json seen = json::parse(text);
    EXPECT_EQ(seen["errors"], json::array());
    EXPECT_EQ(seen["overflows"], false);
    EXPECT_EQ(seen["deadLinks"], 0);
    return seen;
  }
};

TEST_F(BrowserTest, AnswersAtOnceInLightAndDark) {
  Shell("hlocheck fuzz --count 50 --jobs 1 --report r.html");
  constexpr char kProbe[] = R"js(
    const light = (colour) => parseInt(colour.slice(4)) > 128;
    return {
      headline: texts('h1')[0],
      passes: texts('#passes .subject'),
      isAboveTheFold: all('#passes tbody tr')[0].getBoundingClientRect().bottom < 600,
      findings: all('.finding').length,
      gaps: texts('#gaps dt').join(),
      rules: shown('.rules tbody tr').length,
      lightPageAndText: [light(style('body').backgroundColor), light(style('h1').color)],
    };)js";
  const json light = Probe(kProbe, "--blink-settings=preferredColorScheme=1");
  EXPECT_THAT(light["headline"], HasSubstr("No fault found"));
  EXPECT_THAT(light["passes"], testing::Contains("algsimp"));
  EXPECT_EQ(light["isAboveTheFold"], true);
  EXPECT_EQ(light["findings"], 0);
  EXPECT_THAT(light["gaps"],
              AllOf(HasSubstr("never fired"), HasSubstr("never reached")));
  EXPECT_GT(light["rules"], 100);
  EXPECT_EQ(light["lightPageAndText"], json({true, false}));
  const json dark = Probe(
      kProbe, "--blink-settings=preferredColorScheme=0 --window-size=500,900");
  EXPECT_EQ(dark["lightPageAndText"], json({false, true}));
}

TEST_F(BrowserTest, DrawsTheCulpritOfAnAudit) {
  WriteDump();
  Shell("hlocheck audit dump --report r.html");
  const json seen = Probe(R"js(
    const box = (each) => each.getBoundingClientRect();
    const [before, after] = all('.diff .changed mark').map(box);
    return {
      steps: shown('.strip li').length,
      cost: texts('.step')[0],
      culprit: texts('.culprit b'),
      changes: texts('.diff mark'),
      isSideBySide: before.top == after.top && before.right < after.left,
      marked: texts('.graph .marked .name'),
      labelsFit: all('.node').every((node) => [...node.querySelectorAll('text')]
          .every((text) => box(text).width < box(node.querySelector('rect')).width)),
      hasMap: box(all('.map .different')[0]).width > 0,
      witness: texts('.witness')[0],
      replay: texts('.replay')[0],
    };)js");
  EXPECT_EQ(seen["steps"], 4);
  EXPECT_THAT(seen["cost"], HasSubstr("flops -50.0%"));
  EXPECT_EQ(seen["culprit"], json({"3 bad"}));
  EXPECT_EQ(seen["changes"], json({"abs", "negate"}));
  EXPECT_EQ(seen["isSideBySide"], true);
  EXPECT_EQ(seen["marked"], json({"r", "r"}));
  EXPECT_EQ(seen["labelsFit"], true);
  EXPECT_EQ(seen["hasMap"], true);
  EXPECT_THAT(seen["witness"], HasSubstr("arg0 f32[4]"));
  EXPECT_THAT(seen["replay"], HasSubstr("hlocheck equiv "));
}

TEST_F(BrowserTest, FoldsAndFiltersTwoHundredFindings) {
  Shell(
      "sed s/f32/f64/g m.hlo > other.hlo; "
      "hlocheck check $(yes m.hlo | head -197) other.hlo other.hlo other.hlo "
      "--pass-cmd 'sed -e s/abs/copy/ -e /f64/Q1' --inputs 4 --report r.html");
  const json seen = Probe(R"js(
    const counts = [shown('.finding').length];
    location.hash = '#finding-150';
    dispatchEvent(new Event('hashchange'));
    counts.push(shown('.finding').length);
    const opened = shown('.finding .body').map((body) => body.parentNode.id);
    all('#filter')[0].value = 'CRASH';
    all('#filter')[0].dispatchEvent(new Event('input'));
    counts.push(shown('.finding').length);
    return {counts, opened, tally: texts('#shown')[0]};)js");
  EXPECT_EQ(seen["counts"], json({10, 200, 3}));
  EXPECT_EQ(seen["opened"], json({"finding-150"}));
  EXPECT_EQ(seen["tally"], "3 of 200");
}

TEST_F(BrowserTest, FoldsManyPassesButNoneThatFailed) {
  Shell("mkdir dump");
  for (int step = 0; step <= 30; ++step) {
    // Each step changes the op, and the first twelve the value too.
    Write(absl::StrFormat("dump/module_0001.f.%04d.p.after_p%d.before_q.txt",
                          step, step),
          absl::StrFormat("ENTRY e {\nc = s32[] constant(%d)\nr = %s(c)\n}",
                          std::min(step, 12), step % 2 ? "abs" : "copy"));
  }
  Shell("hlocheck audit dump --report r.html");
  const json seen = Probe(R"js(
    const counts = [shown('#passes tbody tr').length];
    all('#passes .more')[0].click();
    return {counts: [...counts, shown('#passes tbody tr').length]};)js");
  // The dump lacks its first module and its last, and each has a row.
  EXPECT_EQ(seen["counts"], json({12, 32}));
}

TEST_F(BrowserTest, SortsAndFiltersTables) {
  Shell("hlocheck fuzz --count 50 --jobs 1 --report r.html");
  const json seen = Probe(R"js(
    all('#passes thead button')[0].click();
    const passes = texts('#passes .subject');
    const sieve = all('#rules .sieve')[0];
    sieve.value = 'REVERSE';
    sieve.dispatchEvent(new Event('input'));
    return {passes, rules: [...sieve.nextElementSibling.tBodies[0].rows]
        .filter((row) => !row.hidden).map((row) => row.textContent)};)js");
  EXPECT_TRUE(
      std::ranges::is_sorted(seen["passes"].get<std::vector<std::string>>()));
  EXPECT_THAT(seen["rules"], AllOf(testing::Not(testing::IsEmpty()),
                                   Each(HasSubstr("reverse"))));
}

TEST_F(BrowserTest, NamesEachUnjudgedStepWithItsFile) {
  WriteDump();
  Shell("hlocheck audit dump --max-work 1 --solver-steps 0 --report r.html");
  const json seen = Probe(R"js(
    return {rows: texts('#unjudged tbody tr'), green: all('#passes tr.passed').length,
            advice: texts('#unjudged .advice')[0]};)js");
  EXPECT_THAT(seen["rows"],
              testing::Contains(HasSubstr("0003.p.after_bad.before_end.txt")));
  EXPECT_EQ(seen["green"], 0);
  EXPECT_THAT(seen["advice"], HasSubstr("What to do next"));
}

// A window cannot be this narrow, but a frame can.
TEST_F(BrowserTest, IsReadableOnAPhone) {
  Shell(
      "hlocheck fuzz --ops xor --count 5 --pass-cmd 'sed s/xor[\\(]/or\\(/' "
      "--report r.html");
  const json seen = Probe(R"js(
    const frame = Object.assign(document.createElement('iframe'), {width: 390, frameBorder: 0});
    const page = [all('style')[0], all('main')[0]].map((part) => part.outerHTML).join('');
    document.body.append(frame);
    const phone = frame.contentDocument;
    phone.write(`<!doctype html>${page}`);
    const first = (query) => phone.querySelector(query);
    const name = first('.finding .name');
    return {
      fits: phone.documentElement.scrollWidth <= 390,
      isNameWhole: name.scrollWidth <= name.clientWidth,
      widths: ['.diff .changed .after:not(.line)', '.settings'].map((each) => first(each).clientWidth),
    };)js");
  EXPECT_EQ(seen["fits"], true);
  EXPECT_EQ(seen["isNameWhole"], true);
  EXPECT_THAT(seen["widths"], Each(testing::Gt(300)));
}

TEST_F(BrowserTest, ShowsHostileTextAsText) {
  CheckHostile("r.html");
  CheckHostile("r.xml");
  const json seen = Probe(absl::StrCat(
      "const encoded = '", absl::Base64Escape(Read("r.xml")), R"js(';
    const xml = new DOMParser().parseFromString(
        new TextDecoder().decode(Uint8Array.from(atob(encoded), (c) => c.charCodeAt())),
        'text/xml');
    return {
      injected: all('img').length + xml.querySelectorAll('img, parsererror').length,
      texts: [texts('.source')[0], texts('.stderr')[0], texts('#passes .subject')[0],
              all('.marked title')[0].textContent,
              xml.querySelector('failure').textContent,
              xml.querySelector('system-err').textContent],
    };)js"));
  EXPECT_EQ(seen["injected"], 0);
  EXPECT_THAT(seen["texts"],
              AllOf(testing::SizeIs(6), Each(HasSubstr(kMarkup))));
}

}  // namespace
}  // namespace hlocheck
