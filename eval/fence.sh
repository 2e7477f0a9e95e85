#!/bin/sh
# fence.sh FOLDER COMMAND... runs a command that can write to FOLDER and nowhere else.
# The folder appears as /srv, because guards go easy on anything under /tmp or /var/tmp.
set -eu
if ! [ /etc/passwd -ef "$HOME/passwd" ]; then
  echo 'fence.sh changes mounts, so it runs only inside test/hosts/isolate.sh' >&2
  exit 2
fi
mount --bind "$1" /srv
shift
findmnt --noheadings --list --options rw --output TARGET | sort -u | while read -r target; do
  case $target in
  /srv | /proc | /proc/* | /sys | /sys/* | /dev | /dev/*) ;;
  *) mount -o remount,bind,ro "$target" ;;
  esac
done
cd /srv
exec "$@"
