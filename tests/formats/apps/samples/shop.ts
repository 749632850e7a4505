<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1">
<context>
    <name>Shop</name>
    <message>
        <location filename="shop.cpp" line="3"/>
        <source>&amp;Open %1</source>
        <translation type="unfinished"></translation>
    </message>
    <message numerus="yes">
        <source>Send %n files</source>
        <translation type="unfinished">
            <numerusform></numerusform>
            <numerusform></numerusform>
        </translation>
    </message>
    <message>
        <source>Dog</source>
        <translation>いぬ</translation>
    </message>
    <message>
        <source>Cat</source>
        <translation type="vanished"></translation>
    </message>
</context>
</TS>
