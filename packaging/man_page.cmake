# Writes NAME.SECTION.gz in the current folder from PAGE, a page of the manual.
file(READ "${PAGE}" text)
string(REGEX REPLACE "^# [^\n]*" "# NAME\n\n${NAME} \\\\- ${SUMMARY}\n\n# DESCRIPTION" text "${text}")
string(REGEX REPLACE "\n#(#+ )" "\n\\1" text "${text}")
string(REGEX REPLACE "\n!\\[[^\n]*" "" text "${text}")
string(REGEX REPLACE "\\[([^]]*)\\]\\([a-z#.][^)]*\\)" "\\1" text "${text}")
# A table of two columns becomes a list of terms, as man pages have them.
string(REPLACE "\\|" "¦" text "${text}")
string(REPLACE " |\n" " <end>\n" text "${text}")
string(REGEX REPLACE "\n\\|[^|\n]*\\|[^|\n]*<end>\n\\|---\\|---\\|" "" text "${text}")
string(REGEX REPLACE "\n\\| ([^|\n]*) \\| ([^|\n]*) <end>" "\n\n\\1\n: \\2" text "${text}")
string(REPLACE "<end>" "|" text "${text}")
set(others "**voxlens**(1)" "**voxlens-cli**(1)" "**voxlens-operations**(7)")
list(REMOVE_ITEM others "**${NAME}**(${SECTION})")
list(JOIN others ", " others)
string(APPEND text "\n# SEE ALSO\n\n${others}, and the whole manual in *share/doc/voxlens*.\n")
file(WRITE "${NAME}.md" "${text}")
string(TOUPPER "${NAME}" title)
execute_process(
  COMMAND "${LOWDOWN}" -s -Tman --out-no-smarty --parse-no-super -M "title=${title}" -M "section=${SECTION}"
          -M "source=Voxlens ${VERSION}" "${NAME}.md"
  OUTPUT_VARIABLE roff COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "¦" "|" roff "${roff}")
string(REPLACE "\n.SH" "\n.ad l\n.SH" roff "${roff}")
file(WRITE "${NAME}.${SECTION}" "${roff}")
execute_process(COMMAND gzip -9nf "${NAME}.${SECTION}" COMMAND_ERROR_IS_FATAL ANY)
