<?xml version="1.0" encoding="utf-8"?>
<!-- The shop's strings -->

<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2" xmlns:tools="http://schemas.android.com/tools" tools:locale="en">
    <string name="app_name" translatable="false">Cat Shop</string>
    <!-- On the first screen -->
    <string name="greeting">Good morning</string> <!-- short -->
    <string name="moved" formatted="false">Send %s now %d</string>
    <string name="marked">Click <b>here</b>, <xliff:g id="brand">Cat Shop</xliff:g></string>
    <string name="named" formatted="false">Send <xliff:g id="what">%s</xliff:g> now <xliff:g id="who">%s</xliff:g></string>
    <string name="page"><![CDATA[Click <i>here</i>]]></string>
    <string name="escapes">"Wait.  "\nType &amp; send\u0021</string>
    <string name="site">https://example.com/cat</string>
    <string name="alias">@string/greeting</string>
    <string name="theme_key">dog</string>
    <color name="red">#ff0000</color>
    <plurals name="files">
        <!-- A count -->
        <item quantity="one">%d cat</item>
        <item quantity="other">%d files</item>
    </plurals>
    <string-array name="pets">
        <item>Cat</item>
        <item>Dog</item>
    </string-array>
</resources>
