<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <title>Your Echochamber shelves</title>
  <id>{{ request.base_url }}</id>
  <link rel="self" href="{{ request.base_url }}"/>
  <link href="{{ url_for('reading.home', _external=true) }}"/>
  <updated>{{ when() }}</updated>
  {% for shelf, pick in entries %}
  {% set page = url_for("reading.post", post_id=pick.post.id, _external=true) %}
  <entry>
    <id>{{ page }}</id>
    <title>{{ pick.post.heading }}</title>
    <link href="{{ pick.post.url or page }}"/>
    <link rel="related" href="{{ page }}"/>
    <updated>{{ when(pick.post.added_at) }}</updated>
    <author><name>{{ pick.post.outlet or "Echochamber" }}</name></author>
    <category term="{{ shelf }}"/>
    <summary type="text">{{ pick.reason }} {{ pick.post.opening }}</summary>
  </entry>
  {% endfor %}
</feed>
