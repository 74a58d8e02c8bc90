# shellcheck shell=bash disable=SC2154
# translate: bring po/ up to date with the messages in the sources
need_packages build
python3 "$root/tools/messages.py" "$root/po"

while read -r language; do
  file=$root/po/$language.po
  msgmerge --quiet --update --backup=none --add-location=file "$file" "$root/po/coheriq-1.pot"
  msgattrib --no-obsolete --add-location=file --output-file="$file" "$file"
  msgfmt --check-format --statistics --verbose --output-file=/dev/null "$file"
done < "$root/po/LINGUAS"
