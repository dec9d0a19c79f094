<?xml version="1.0" encoding="UTF-8"?>
%% set failures = totals.new_findings
%% set successes = length(fixed)
%% set skips = length(findings) - failures + length(suppressions)
%% set errors = 0
%% for pass in passes
%% if pass.status == "passed"
%% set successes = successes + 1
%% else if pass.status != "failed"
%% set skips = skips + 1
%% else if not pass.findings
%% set failures = failures + 1
%% endif
%% endfor
%% if status == "inconclusive"
%% set errors = 1
%% endif
%% set tests = successes + failures + skips + errors
<testsuites name="hlocheck" tests="{{ tests }}" failures="{{ failures }}" errors="{{ errors }}">
  <testsuite name="hlocheck" tests="{{ tests }}" failures="{{ failures }}" errors="{{ errors }}" skipped="{{ skips }}">
    <properties>
      <property name="version" value="{{ version }}"/>
      <property name="command" value="{{ command }}"/>
%% if isNumber(seed)
      <property name="seed" value="{{ seed }}"/>
%% endif
      <property name="verdict" value="{{ verdict }}"/>
      <property name="suppressed" value="{{ totals.suppressed }}"/>
    </properties>
%% for line in suppressions
    <testcase classname="hlocheck" name="{{ line.fault }}">
      <skipped message="{% if line.count %}{{ counted(line.count, "finding") }} suppressed{% else %}the suppression matched nothing{% endif %}"/>
    </testcase>
%% endfor
%% for finding in fixed
    <testcase classname="hlocheck" name="{{ finding.fault }}"><system-out>fixed</system-out></testcase>
%% endfor
%% for finding in findings
    <testcase classname="hlocheck" name="{{ finding.test_name }}">
%% if finding.status == "known"
      <skipped message="known from the baseline: {{ finding.reason }}"/>
%% else
      <failure type="{{ finding.verdict }}" message="{{ finding.reason }}">{{ finding.description }}
{% if finding.exhibit %}{{ finding.exhibit.unified_diff }}{% endif %}</failure>
%% endif
%% if finding.standard_error != ""
      <system-err>{{ finding.standard_error }}</system-err>
%% endif
    </testcase>
%% endfor
%% for pass in passes
%% if not pass.findings
    <testcase classname="hlocheck" name="{{ pass.name }}">
%% if pass.status == "passed"
      <system-out>{{ pass.verdict }}: changed {{ number(pass.changed) }} of {{ counted(pass.checks, "module") }}, on {{ counted(pass.inputs, "input") }}</system-out>
%% else if pass.status == "failed"
      <failure type="{{ pass.verdict }}" message="the finding's folder is gone"/>
%% else if pass.status == "inconclusive"
      <skipped message="not every change could be judged"/>
%% else
      <skipped message="changed no module"/>
%% endif
    </testcase>
%% endif
%% endfor
%% if errors
    <testcase classname="hlocheck" name="verdict">
      <error type="inconclusive" message="{{ evidence }}">{% for cause in not_exercised.inconclusive %}{{ counted(cause.count, "check") }}: {{ cause.reason }}
{% endfor %}</error>
    </testcase>
%% endif
  </testsuite>
</testsuites>
