<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="objfuzz report" {{ junit.totals(suites) | xmlattr(false) }} time="{{ results.seconds }}">
{% for suite in suites %}
  <testsuite name="{{ suite.name }}" {{ junit.tally(suite.tests) | xmlattr(false) }} timestamp="{{ results.started[:-1] }}">
    <properties>
      <property name="version" value="{{ suite.version }}"/>
      <property name="oracle" value="{{ results.oracle }}"/>
    </properties>
  {% for test in suite.tests %}
    {% if test.outcome %}
    <testcase classname="{{ test.group }}" name="{{ test.name }}">
      {% if test.difference and test.outcome != "skipped" %}
      <{{ test.outcome }} type="{{ test.difference.category }}" message="{{ test.message }}">{{ test.difference.script }}
--- expected
{{ test.difference.expected }}
--- actual
{{ test.difference.actual }}
--- replay
{{ test.difference.replay }}</{{ test.outcome }}>
      {% else %}
      <{{ test.outcome }} message="{{ test.message }}"/>
      {% endif %}
    </testcase>
    {% else %}
    <testcase classname="{{ test.group }}" name="{{ test.name }}"/>
    {% endif %}
  {% endfor %}
  </testsuite>
{% endfor %}
</testsuites>
