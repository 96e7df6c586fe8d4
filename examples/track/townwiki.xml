<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">
  <!-- An invented wiki: the ferry, its figures and its editors do not exist. -->
  <siteinfo>
    <sitename>Town wiki</sitename>
    <dbname>townwiki</dbname>
  </siteinfo>
  <page>
    <title>Harbour Ferry</title>
    <ns>0</ns>
    <id>1</id>
    <revision>
      <id>101</id>
      <timestamp>2024-01-08T09:12:00Z</timestamp>
      <contributor><username>Editor A</username></contributor>
      <comment>Start the article</comment>
      <text xml:space="preserve">{{Infobox ferry
| name = Harbour Ferry
| opened = 1952
| boats = 2
| passengers = 310,000 a year
}}
The '''Harbour Ferry''' links the old town with the islands.

== Fares ==
{| class="wikitable"
! Ticket !! Single !! Return
|-
| Adult || 3.80 || 7.00
|-
| Child || 1.90 || 3.50
|-
| Bicycle || colspan="2" | free
|}

== Fleet ==
{| class="wikitable"
! Boat !! Built !! Seats
|-
| Tern || 1988 || 120
|-
| Puffin || 2004 || 180
|}

== Stops ==
* [[Old Town]] quay
* Lighthouse pier
* North Island</text>
    </revision>
    <revision>
      <id>102</id>
      <timestamp>2024-03-01T14:30:00Z</timestamp>
      <contributor><username>Editor B</username></contributor>
      <comment>New adult fare from 1 March</comment>
      <text xml:space="preserve">{{Infobox ferry
| name = Harbour Ferry
| opened = 1952
| boats = 2
| passengers = 310,000 a year
}}
The '''Harbour Ferry''' links the old town with the islands.

== Fares ==
{| class="wikitable"
! Ticket !! Single !! Return
|-
| Adult || 4.20 || 7.00
|-
| Child || 1.90 || 3.50
|-
| Bicycle || colspan="2" | free
|}

== Fleet ==
{| class="wikitable"
! Boat !! Built !! Seats
|-
| Tern || 1988 || 120
|-
| Puffin || 2004 || 180
|}

== Stops ==
* [[Old Town]] quay
* Lighthouse pier
* North Island</text>
    </revision>
    <revision>
      <id>103</id>
      <timestamp>2024-03-19T22:41:00Z</timestamp>
      <contributor><ip>192.0.2.17</ip></contributor>
      <text xml:space="preserve">boats are boring</text>
    </revision>
    <revision>
      <id>104</id>
      <timestamp>2024-03-19T22:47:00Z</timestamp>
      <contributor><username>Editor A</username></contributor>
      <comment>Revert the edit by 192.0.2.17</comment>
      <text xml:space="preserve">{{Infobox ferry
| name = Harbour Ferry
| opened = 1952
| boats = 2
| passengers = 310,000 a year
}}
The '''Harbour Ferry''' links the old town with the islands.

== Fares ==
{| class="wikitable"
! Ticket !! Single !! Return
|-
| Adult || 4.20 || 7.00
|-
| Child || 1.90 || 3.50
|-
| Bicycle || colspan="2" | free
|}

== Fleet ==
{| class="wikitable"
! Boat !! Built !! Seats
|-
| Tern || 1988 || 120
|-
| Puffin || 2004 || 180
|}

== Stops ==
* [[Old Town]] quay
* Lighthouse pier
* North Island</text>
    </revision>
    <revision>
      <id>105</id>
      <timestamp>2024-05-06T08:05:00Z</timestamp>
      <contributor><username>Editor C</username></contributor>
      <comment>Put the fleet first; a third boat</comment>
      <text xml:space="preserve">{{Infobox ferry
| name = Harbour Ferry
| opened = 1952
| boats = 3
| passengers = 310,000 a year
}}
The '''Harbour Ferry''' links the old town with the islands.

== Fleet ==
{| class="wikitable"
! Boat !! Built !! Seats
|-
| Tern || 1988 || 120
|-
| Puffin || 2004 || 180
|-
| Cormorant || 2024 || 240
|}

== Tickets ==
{| class="wikitable"
! Ticket !! Single !! Return
|-
| Adult || 4.20 || 7.00
|-
| Child || 1.90 || 3.50
|-
| Bicycle || colspan="2" | free
|}

== Stops ==
* [[Old Town]] quay
* Lighthouse pier
* North Island</text>
    </revision>
    <revision>
      <id>106</id>
      <timestamp>2024-09-02T16:20:00Z</timestamp>
      <contributor><username>Editor B</username></contributor>
      <comment>Senior fare, a new stop, last year's passengers</comment>
      <text xml:space="preserve">{{Infobox ferry
| name = Harbour Ferry
| opened = 1952
| boats = 3
| passengers = 342,000 a year
}}
The '''Harbour Ferry''' links the old town with the islands.

== Fleet ==
{| class="wikitable"
! Boat !! Built !! Seats
|-
| Tern || 1988 || 120
|-
| Puffin || 2004 || 180
|-
| Cormorant || 2024 || 240
|}

== Tickets ==
{| class="wikitable"
! Ticket !! Single !! Return
|-
| Adult || 4.20 || 7.00
|-
| Child || 1.90 || 3.50
|-
| Bicycle || colspan="2" | free
|-
| Senior || 2.50 || 4.50
|}

== Stops ==
* [[Old Town]] quay
* Lighthouse pier
* North Island
* Seal Rock</text>
    </revision>
  </page>
</mediawiki>
