<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="realm" tilewidth="16" tileheight="16" tilecount="560" columns="16">
 <image source="realm.png" width="256" height="560"/>
 <tile id="100">
  <animation>
   <frame tileid="100" duration="320"/>
   <frame tileid="101" duration="320"/>
   <frame tileid="102" duration="320"/>
   <frame tileid="103" duration="320"/>
  </animation>
 </tile>
 <tile id="104">
  <animation>
   <frame tileid="104" duration="320"/>
   <frame tileid="105" duration="320"/>
   <frame tileid="106" duration="320"/>
   <frame tileid="107" duration="320"/>
  </animation>
 </tile>
 <tile id="108">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="108" duration="320"/>
   <frame tileid="109" duration="320"/>
   <frame tileid="110" duration="320"/>
   <frame tileid="111" duration="320"/>
  </animation>
 </tile>
 <tile id="109">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="110">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="111">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="112">
  <animation>
   <frame tileid="112" duration="320"/>
   <frame tileid="113" duration="320"/>
   <frame tileid="114" duration="320"/>
   <frame tileid="115" duration="320"/>
  </animation>
 </tile>
 <tile id="116">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="116" duration="320"/>
   <frame tileid="117" duration="320"/>
   <frame tileid="118" duration="320"/>
   <frame tileid="119" duration="320"/>
  </animation>
 </tile>
 <tile id="117">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="118">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="119">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="120">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="120" duration="320"/>
   <frame tileid="121" duration="320"/>
   <frame tileid="122" duration="320"/>
   <frame tileid="123" duration="320"/>
  </animation>
 </tile>
 <tile id="121">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="122">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="123">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="124">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="124" duration="320"/>
   <frame tileid="125" duration="320"/>
   <frame tileid="126" duration="320"/>
   <frame tileid="127" duration="320"/>
  </animation>
 </tile>
 <tile id="125">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="126">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="127">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="128">
  <animation>
   <frame tileid="128" duration="320"/>
   <frame tileid="129" duration="320"/>
   <frame tileid="130" duration="320"/>
   <frame tileid="131" duration="320"/>
  </animation>
 </tile>
 <tile id="132">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="132" duration="320"/>
   <frame tileid="133" duration="320"/>
   <frame tileid="134" duration="320"/>
   <frame tileid="135" duration="320"/>
  </animation>
 </tile>
 <tile id="133">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="134">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="135">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="136">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="136" duration="320"/>
   <frame tileid="137" duration="320"/>
   <frame tileid="138" duration="320"/>
   <frame tileid="139" duration="320"/>
  </animation>
 </tile>
 <tile id="137">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="138">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="139">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="140">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="140" duration="320"/>
   <frame tileid="141" duration="320"/>
   <frame tileid="142" duration="320"/>
   <frame tileid="143" duration="320"/>
  </animation>
 </tile>
 <tile id="141">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="142">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="143">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="144">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="144" duration="320"/>
   <frame tileid="145" duration="320"/>
   <frame tileid="146" duration="320"/>
   <frame tileid="147" duration="320"/>
  </animation>
 </tile>
 <tile id="145">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="146">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="147">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="148">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="148" duration="320"/>
   <frame tileid="149" duration="320"/>
   <frame tileid="150" duration="320"/>
   <frame tileid="151" duration="320"/>
  </animation>
 </tile>
 <tile id="149">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="150">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="151">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="152">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="152" duration="320"/>
   <frame tileid="153" duration="320"/>
   <frame tileid="154" duration="320"/>
   <frame tileid="155" duration="320"/>
  </animation>
 </tile>
 <tile id="153">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="154">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="155">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="156">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="156" duration="320"/>
   <frame tileid="157" duration="320"/>
   <frame tileid="158" duration="320"/>
   <frame tileid="159" duration="320"/>
  </animation>
 </tile>
 <tile id="157">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="158">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="159">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="160">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="160" duration="320"/>
   <frame tileid="161" duration="320"/>
   <frame tileid="162" duration="320"/>
   <frame tileid="163" duration="320"/>
  </animation>
 </tile>
 <tile id="161">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="162">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="163">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="164">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="164" duration="320"/>
   <frame tileid="165" duration="320"/>
   <frame tileid="166" duration="320"/>
   <frame tileid="167" duration="320"/>
  </animation>
 </tile>
 <tile id="165">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="166">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="167">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="168">
  <animation>
   <frame tileid="168" duration="320"/>
   <frame tileid="169" duration="320"/>
   <frame tileid="170" duration="320"/>
   <frame tileid="171" duration="320"/>
  </animation>
 </tile>
 <tile id="172">
  <animation>
   <frame tileid="172" duration="320"/>
   <frame tileid="173" duration="320"/>
   <frame tileid="174" duration="320"/>
   <frame tileid="175" duration="320"/>
  </animation>
 </tile>
 <tile id="176">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="176" duration="320"/>
   <frame tileid="177" duration="320"/>
   <frame tileid="178" duration="320"/>
   <frame tileid="179" duration="320"/>
  </animation>
 </tile>
 <tile id="177">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="178">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="179">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="180">
  <animation>
   <frame tileid="180" duration="320"/>
   <frame tileid="181" duration="320"/>
   <frame tileid="182" duration="320"/>
   <frame tileid="183" duration="320"/>
  </animation>
 </tile>
 <tile id="184">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="184" duration="320"/>
   <frame tileid="185" duration="320"/>
   <frame tileid="186" duration="320"/>
   <frame tileid="187" duration="320"/>
  </animation>
 </tile>
 <tile id="185">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="186">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="187">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="188">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="188" duration="320"/>
   <frame tileid="189" duration="320"/>
   <frame tileid="190" duration="320"/>
   <frame tileid="191" duration="320"/>
  </animation>
 </tile>
 <tile id="189">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="190">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="191">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="192">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="192" duration="320"/>
   <frame tileid="193" duration="320"/>
   <frame tileid="194" duration="320"/>
   <frame tileid="195" duration="320"/>
  </animation>
 </tile>
 <tile id="193">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="194">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="195">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="196">
  <animation>
   <frame tileid="196" duration="320"/>
   <frame tileid="197" duration="320"/>
   <frame tileid="198" duration="320"/>
   <frame tileid="199" duration="320"/>
  </animation>
 </tile>
 <tile id="200">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="200" duration="320"/>
   <frame tileid="201" duration="320"/>
   <frame tileid="202" duration="320"/>
   <frame tileid="203" duration="320"/>
  </animation>
 </tile>
 <tile id="201">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="202">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="203">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="204">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="204" duration="320"/>
   <frame tileid="205" duration="320"/>
   <frame tileid="206" duration="320"/>
   <frame tileid="207" duration="320"/>
  </animation>
 </tile>
 <tile id="205">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="206">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="207">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="208">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="208" duration="320"/>
   <frame tileid="209" duration="320"/>
   <frame tileid="210" duration="320"/>
   <frame tileid="211" duration="320"/>
  </animation>
 </tile>
 <tile id="209">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="210">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="211">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="212">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="212" duration="320"/>
   <frame tileid="213" duration="320"/>
   <frame tileid="214" duration="320"/>
   <frame tileid="215" duration="320"/>
  </animation>
 </tile>
 <tile id="213">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="214">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="215">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="216">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="216" duration="320"/>
   <frame tileid="217" duration="320"/>
   <frame tileid="218" duration="320"/>
   <frame tileid="219" duration="320"/>
  </animation>
 </tile>
 <tile id="217">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="218">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="219">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="220">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="220" duration="320"/>
   <frame tileid="221" duration="320"/>
   <frame tileid="222" duration="320"/>
   <frame tileid="223" duration="320"/>
  </animation>
 </tile>
 <tile id="221">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="222">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="223">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="224">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="224" duration="320"/>
   <frame tileid="225" duration="320"/>
   <frame tileid="226" duration="320"/>
   <frame tileid="227" duration="320"/>
  </animation>
 </tile>
 <tile id="225">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="226">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="227">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="228">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="228" duration="320"/>
   <frame tileid="229" duration="320"/>
   <frame tileid="230" duration="320"/>
   <frame tileid="231" duration="320"/>
  </animation>
 </tile>
 <tile id="229">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="230">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="231">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="232">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="232" duration="320"/>
   <frame tileid="233" duration="320"/>
   <frame tileid="234" duration="320"/>
   <frame tileid="235" duration="320"/>
  </animation>
 </tile>
 <tile id="233">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="234">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="235">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="253">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="254">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="255">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="256">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="257">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="258">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="259">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="260">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="261">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="262">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="263">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="264">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="265">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="266">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="267">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="268">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="269">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="285">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="296">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="297">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="301">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="302">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="303">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="304">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="305">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="306">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="307">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="308">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="309">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="310">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="311">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="312">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="313">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="315">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="317">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="318">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="333">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="334">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="335">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="336">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="337">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="338">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="339">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="340">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="360">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="361">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="362">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="363">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="364">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="365">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="366">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="367">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="368">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="369">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="370">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="371">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="372">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="373">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="374">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="375">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="376">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="377">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="378">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="379">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="380">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="381">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="382">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="383">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="384">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="385">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="386">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="387">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="388">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="389">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="390">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="391">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="392">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="393">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="394">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="395">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="396">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="397">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="400">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="401">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="402">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="403">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="404">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="415">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="421">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="422">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="423">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="424">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="425">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="426">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="427">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="428">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="429">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="430">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="432">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="433">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="434">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="435">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="436">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="437">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="438">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="439">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="440">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="441">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="442">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="443">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="444">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="445">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="446">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="453">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="454">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="455">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="456">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="457">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="458">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="459">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="460">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="461">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="462">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="463">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="464">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="465">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="466">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="470">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="471">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="472">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="473">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="473" duration="140"/>
   <frame tileid="474" duration="140"/>
   <frame tileid="475" duration="140"/>
   <frame tileid="476" duration="140"/>
  </animation>
 </tile>
 <tile id="474">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="475">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="476">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="477">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="478">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="479">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="480">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="481">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="482">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="483">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="484">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="485">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="486">
  <animation>
   <frame tileid="486" duration="150"/>
   <frame tileid="487" duration="150"/>
   <frame tileid="488" duration="150"/>
   <frame tileid="489" duration="150"/>
  </animation>
 </tile>
 <tile id="490">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="491">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="492">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="493">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="494">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="495">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="497">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="498">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="499">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="500">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="501">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="503">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="504">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="505">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="506">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="507">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="508">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="509">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="510">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="511">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="512">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="513">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="514">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="515">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="516">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="517">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="518">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="519">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="520">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="521">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="521" duration="140"/>
   <frame tileid="522" duration="140"/>
   <frame tileid="523" duration="140"/>
   <frame tileid="524" duration="140"/>
  </animation>
 </tile>
 <tile id="522">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="523">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="524">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="525">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="528">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="529">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="530">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="531">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="532">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="533">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="534">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="535">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="538">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="539">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="539" duration="140"/>
   <frame tileid="540" duration="140"/>
   <frame tileid="541" duration="140"/>
   <frame tileid="542" duration="140"/>
  </animation>
 </tile>
 <tile id="540">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="541">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="542">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="543">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="544">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="545">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="546">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="548">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="549">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="550">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="551">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <wangsets>
  <wangset name="Path" type="corner" tile="29">
   <wangcolor name="Path" color="#c9a56e" tile="-1" probability="1"/>
   <wangtile tileid="15" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="16" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="17" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="18" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="19" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="20" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="21" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="22" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="23" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="24" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="25" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="26" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="27" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="28" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="29" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="30" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="31" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="Trodden snow" type="corner" tile="46">
   <wangcolor name="Trodden snow" color="#bcbfcd" tile="-1" probability="1"/>
   <wangtile tileid="32" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="33" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="34" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="35" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="36" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="37" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="38" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="39" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="40" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="41" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="42" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="43" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="44" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="45" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="46" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="47" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="48" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="Forest floor" type="corner" tile="63">
   <wangcolor name="Forest floor" color="#4c9150" tile="-1" probability="1"/>
   <wangtile tileid="49" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="50" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="51" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="52" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="53" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="54" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="55" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="56" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="57" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="58" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="59" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="60" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="61" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="62" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="63" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="64" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="65" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="Dune grass" type="corner" tile="80">
   <wangcolor name="Dune grass" color="#94bd60" tile="-1" probability="1"/>
   <wangtile tileid="66" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="67" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="68" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="69" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="70" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="71" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="72" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="73" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="74" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="75" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="76" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="77" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="78" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="79" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="80" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="81" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="82" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="Cobbles" type="corner" tile="97">
   <wangcolor name="Cobbles" color="#b8b2a2" tile="-1" probability="1"/>
   <wangtile tileid="83" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="84" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="85" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="86" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="87" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="88" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="89" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="90" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="91" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="92" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="93" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="94" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="95" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="96" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="97" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="98" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="99" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="River" type="corner" tile="156">
   <wangcolor name="River" color="#4389cc" tile="-1" probability="1"/>
   <wangtile tileid="100" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="104" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="108" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="112" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="116" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="120" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="124" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="128" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="132" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="136" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="140" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="144" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="148" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="152" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="156" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="160" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="164" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="Sea" type="corner" tile="224">
   <wangcolor name="Sea" color="#309bc0" tile="-1" probability="1"/>
   <wangtile tileid="168" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="172" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="176" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="180" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="184" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="188" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="192" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="196" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="200" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="204" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="208" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="212" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="216" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="220" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="224" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="228" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="232" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="Ice" type="corner" tile="250">
   <wangcolor name="Ice" color="#a3d0ea" tile="-1" probability="1"/>
   <wangtile tileid="236" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="237" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="238" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="239" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="240" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="241" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="242" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="243" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="244" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="245" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="246" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="247" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="248" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="249" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="250" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="251" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="252" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="Crag" type="corner" tile="267">
   <wangcolor name="Crag" color="#666b80" tile="-1" probability="1"/>
   <wangtile tileid="253" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="254" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="255" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="256" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="257" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="258" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="259" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="260" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="261" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="262" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="263" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="264" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="265" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="266" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="267" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="268" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="269" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
 </wangsets>
</tileset>
