<?php

function run()
{
    $a = 'a';
    $b = 'b';
    $text = '<' . $a . "|{$b}>";
    out($text);
    $text .= '!';
    out($text);
}
