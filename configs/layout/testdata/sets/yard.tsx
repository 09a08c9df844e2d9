<?xml version="1.0" encoding="UTF-8"?>
<tileset name="yard" tilewidth="8" tileheight="8" spacing="1" margin="1">
 <tileoffset x="0" y="2"/>
 <image source="yard.png" trans="ff00ff"/>
 <tile id="1">
  <properties>
   <property name="Collides" value="True"/>
  </properties>
 </tile>
 <tile id="2">
  <properties>
   <property name="collides" type="bool" value="false"/>
  </properties>
  <animation>
   <frame tileid="2" duration="100"/>
   <frame tileid="0" duration="50"/>
  </animation>
 </tile>
</tileset>
