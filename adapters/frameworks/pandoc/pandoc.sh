# Runs Pandoc on the document $1, and names the reader where Pandoc cannot tell it from the extension.
case $1 in
*.[Jj][Aa][Tt][Ss] | *.[Nn][Xx][Mm][Ll]) from=jats ;;
*.[Dd][Oo][Cc][Bb][Oo][Oo][Kk] | *.[Dd][Oo][Cc][Bb][Oo][Oo][Kk][45] | *.[Dd][Bb][Kk]) from=docbook ;;
*.[Tt][Yy][Pp][Ss][Tt]) from=typst ;;
*) from= ;;
esac
# The sandbox keeps it from fetching what a page links to.
exec pandoc "$1" ${from:+"--from=$from"} --to=gfm --wrap=none --sandbox
