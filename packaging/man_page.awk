# Turns pages of the manual into one man page. It knows the Markdown that docs/ uses, and shows a C
# header as it is. Variables: name, section, summary, version.

function replaced(text, old, new,    done, at) {
    for (done = ""; (at = index(text, old)); text = substr(text, at + length(old)))
        done = done substr(text, 1, at - 1) new
    return done text
}

# Code is spelt so that it can be pasted into a shell.
function code(text) {
    text = replaced(replaced(text, "\\", "\\e"), "-", "\\-")
    return replaced(replaced(text, "'", "\\(aq"), "`", "\\(ga")
}

function prose(text,    parts, count, i, done) {
    gsub(/\]\([^)]*\)/, "\002", text)
    while (match(text, /\[[^[\002]*\002/))
        text = substr(text, 1, RSTART - 1) substr(text, RSTART + 1, RLENGTH - 2) substr(text, RSTART + RLENGTH)
    count = split(text, parts, "`")
    for (i = 1; i <= count; i++) {
        if (i % 2 == 0) {
            done = done "\\fB" code(parts[i]) "\\fR"
            continue
        }
        while (match(parts[i], /\*+[^*]+\*+/))
            parts[i] = substr(parts[i], 1, RSTART - 1) "\\fI" \
                replaced(substr(parts[i], RSTART, RLENGTH), "*", "") "\\fR" substr(parts[i], RSTART + RLENGTH)
        done = done parts[i]
    }
    return "\\&" done
}

function cells_of(line, cells,    count, i) {
    count = split(replaced(line, "\\|", "\001"), cells, / *\| */)
    for (i = 2; i < count; i++)
        cells[i] = replaced(cells[i], "\001", "|")
    return count - 1
}

# A table is too wide for a terminal, so each row becomes an entry under its first cell.
function row(line,    cells, last, first, i) {
    last = cells_of(line, cells)
    for (first = 2; first < last && cells[first] == ""; first++)
        ;
    print ".TP\n" prose((first > 2 ? titles[first] " " : "") cells[first])
    for (i = first + 1; i <= last; i++)
        if (cells[i] != "")
            print prose((last > 3 && titles[i] != "meaning" ? titles[i] ": " : "") cells[i]) "\n.br"
}

function block(kind, opening) {
    if (within != kind)
        print opening
    within = kind
}

BEGIN {
    print ".\\\" -*- coding: UTF-8 -*-"
    print ".TH " toupper(name) " " section " \"\" \"libcoll " version "\"\n.nh\n.ad l"
    print ".SH NAME\n" name " \\- " summary
}

FILENAME ~ /\.h$/ { block("header", ".SH DECLARATIONS\n.nf"); print "\\&" code($0); next }
/^```/ { print ((fenced = !fenced) ? ".PP\n.RS 2\n.nf" : ".fi\n.RE"); within = ""; next }
fenced { print "\\&" code($0); next }
/^$/ { within = ""; next }
/^# / { print ".SH " (NR == 1 ? "DESCRIPTION" : toupper(substr($0, 3))); next }
/^##+ / { sub(/^#+ /, ""); print ".SS " prose($0); next }
/^\|---/ { next }
/^\|/ { if (within == "table") row($0); else cells_of($0, titles); within = "table"; next }
/^ *(-|[0-9]+\.) / {
    within = "text"
    print ".IP " (/^ / ? "\\h'3n'\\(en 6" : $1 == "-" ? "\\(bu 3" : $1 " 3")
    sub(/^ *[^ ]+ /, "")
}
{ block("text", ".PP"); sub(/^ +/, ""); print prose($0) }

END {
    print ".fi\n.SH SEE ALSO"
    others = replaced("collrun(1), collbench(1), colltune(1), collinfo(1), coll(3), libcoll(7), ", name "(" section "), ", "")
    print others "and the manual in share/doc/libcoll under the prefix."
}
