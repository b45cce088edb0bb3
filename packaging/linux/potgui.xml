<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-potgui">
    <comment>potgui project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="potgui"/>
    <glob pattern="*.potgui"/>
  </mime-type>
</mime-info>
