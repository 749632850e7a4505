"""The files that hold an app's strings.

Most hold one language, by key. Such a format only parses its file into members, and `keyed/` translates,
updates and pairs them. Qt's files and Xcode's string catalogs hold two languages or more, and are filled in.
"""
