<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-mlscene">
    <comment>ML Explorer scene</comment>
    <sub-class-of type="application/json"/>
    <icon name="ml-explorer"/>
    <glob pattern="*.mlscene"/>
  </mime-type>
</mime-info>
